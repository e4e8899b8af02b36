package repro.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import repro.testing.Cli;
import repro.testing.ScriptedEngine;

class SecretsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--token hf_s3cr3t",
                "-hft hf_s3cr3t",
                "--admin-api-key sk-s3cr3t",
                "--api_key='s3cr3t'",
                "--hf-token   \"s3cr3t\"",
                "--ssl-keyfile-password s3cr3t",
                "-e HUGGING_FACE_HUB_TOKEN=s3cr3t",
                "-e AWS_SECRET_ACCESS_KEY=s3cr3t",
                "-e MY_TOKEN=s3cr3t",
                "-H 'Authorization: Bearer s3cr3t'",
                "-H 'x-api-key: s3cr3t'",
                "--config '{\"api_key\": \"s3cr3t\"}'",
                "--model-url https://me:s3cr3t@example.org/m.gguf",
                "--model-url https://example.org/m.gguf?token=s3cr3t",
                "--anything hf_s3cr3tAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
                "sk-proj-s3cr3tAAAAAAAAAAAAAAAAAAAA"
            })
    void aSpeltOutKeyIsRefusedWhereverItIsTyped(String words) {
        Path out = folder.resolve("run");
        for (List<String> way : List.of(
                List.of("qwen-b70", "--engine-cmd", "serve --port {port} " + words),
                List.of("qwen-b70", "--dry-run", "--engine", "vllm", "--", words),
                List.of("vllm-load", "--slurm", "--dry-run", "--sbatch", words),
                List.of("qwen-b70", words))) {
            Cli cli = Cli.run(way.getFirst(), "--json", "--out", out, way.subList(1, way.size()));
            cli.refuses("pass it in the environment");
            assertThat(cli.out() + cli.err()).doesNotContain("s3cr3t");
        }
        assertThat(out).doesNotExist();
        assertThat(Secrets.hide(words)).doesNotContain("s3cr3t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--api-key \"$MINE\" --hf-token ${OTHER} --token %THIRD%",
                "-H \"Authorization: Bearer $MINE\"",
                "-e HF_TOKEN -e VLLM_API_KEY=$MINE",
                "--hf-token --port 8000",
                "--max-num-batched-tokens 8192 --max-total-tokens=4096 --tokenizer a/b --eos-token x",
                "--api-key-file keys.txt --ssl-key-file a.pem --ssl-keyfile a.pem",
                "EOS_TOKEN=2 TOKENIZERS_PARALLELISM=false",
                "docker://vllm/vllm-openai:v1@sha256:0123 docker://vllm:v1@sha256:0123 http://localhost:8000/a@b",
                "results/sk-learn-against-another-library.json hf_hub_download",
                "api_key=None, admin_api_key=None, 'hf_token': True"
            })
    void ordinaryFlagsAndReferencesPass(String words) {
        assertThat(Secrets.hide(words)).isEqualTo(words);
    }

    @Test
    void aHeadersValueIsHiddenIfItCouldBeAKey() {
        Secrets.rememberHeader("X-Team", "giraffeValue98765");
        Secrets.rememberHeader("Accept", "application/json");
        assertThat(Secrets.hide("giraffeValue98765 as application/json")).isEqualTo("[hidden] as application/json");
    }

    @Test
    void keysThatAnEnginePrintsAreHidden() {
        assertThat(Secrets.hide("ServerArgs(api_key='abc', port=1) args: {'api_key': ['def'], 'port': 1}"))
                .isEqualTo("ServerArgs(api_key='[hidden]', port=1) args: {'api_key': ['[hidden]'], 'port': 1}");
    }

    @Test
    void aKeyPassedThroughAnyVariableReachesNoFile() throws IOException {
        String command = "echo using $MINE and $SITE_TOKEN; true --token \"$MINE\"; " + ScriptedEngine.command();
        Cli cli = Cli.spawn(
                        Map.of("MINE", "s3cr3t-one", "SITE_TOKEN", "s3cr3t-two-0123456789"),
                        List.of(
                                "qwen-b70",
                                "--engine-cmd",
                                command,
                                "--quick",
                                "--prompts",
                                "stand-in",
                                "--out",
                                folder))
                .exits(0);
        assertThat(cli.out() + cli.err()).doesNotContain("s3cr3t");
        assertThat(folder.resolve("engine.log")).content().contains("using [hidden] and [hidden]");
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .noneMatch(file -> new String(Source.of(file).bytes(), UTF_8).contains("s3cr3t"));
        }
    }
}
