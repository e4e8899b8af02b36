package bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import repro.model.Hub;

/** A client under test: how to run it, and where it leaves its result. */
enum Contender {
    FLOOR("", ""),
    REPRO("", "record.json"),
    VLLM("vllm", "result.json"),
    GUIDELLM("guidellm", "result.json"),
    AIPERF("aiperf", "profile_export_aiperf.json");

    final String program;
    final String result;

    Contender(String program, String result) {
        this.program = program;
        this.result = result;
    }

    boolean peer() {
        return !program.isEmpty();
    }

    List<String> command(Scenario scenario, int port, Path out) {
        String url = "http://127.0.0.1:" + port;
        String line = switch (this) {
            case FLOOR -> port + " " + scenario.pattern() + " " + scenario.seconds();
            case REPRO ->
                "./jbang repro@catalog vllm-load --url URL --pattern " + scenario.pattern() + " --seeds 1 --window "
                        + scenario.seconds() + " --out OUT";
            case VLLM ->
                "vllm bench serve --backend openai-chat --endpoint /v1/chat/completions --base-url URL --model m --tokenizer TOKENIZER --dataset-name random"
                        + " --random-input-len 16 --random-output-len 128 --num-prompts COUNT --max-concurrency STREAMS --disable-tqdm --save-result --result-filename OUT/result.json";
            case GUIDELLM ->
                "guidellm run --backend kind=openai_http,target=URL,model=m --profile kind=concurrent,streams=STREAMS --constraint kind=max_requests,count=COUNT"
                        + " --tokenizer kind=hf_auto,model=TOKENIZER --data kind=synthetic_text,prompt_tokens=16,output_tokens=128 --output kind=json,path=OUT/result.json --disable-console";
            case AIPERF ->
                "aiperf profile --model m --tokenizer TOKENIZER --url URL --endpoint-type chat --streaming --concurrency STREAMS --request-count COUNT --isl 16 --osl 128"
                        + " --use-server-token-count --no-gpu-telemetry --no-server-metrics --ui-type none --artifact-dir OUT";
        };
        Map<String, String> values = Map.of(
                "URL",
                url,
                "OUT",
                out.toString(),
                "COUNT",
                "" + scenario.requests(),
                "STREAMS",
                scenario.atOnce(),
                "TOKENIZER",
                peer() ? Hub.pinned("text").fetch().toString() : "");
        List<String> command = new ArrayList<>(this == FLOOR ? Stopwatch.java("bench.Floor") : List.of());
        for (String word : line.split(" ")) {
            command.add(Pattern.compile(String.join("|", values.keySet()))
                    .matcher(word)
                    .replaceAll(match -> Matcher.quoteReplacement(values.get(match.group()))));
        }
        return command;
    }
}
