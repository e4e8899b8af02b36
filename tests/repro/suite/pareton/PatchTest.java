package repro.suite.pareton;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import repro.base.Node;
import repro.base.Programs;
import repro.base.Sha256;
import repro.base.Source;
import repro.testing.Cli;
import repro.testing.Given;
import repro.testing.ScriptedEngine;

@EnabledOnOs({OS.LINUX, OS.MAC})
class PatchTest {
    @TempDir
    Path folder;

    private Path repository;

    @BeforeEach
    void commit() {
        repository = folder.resolve("my repo");
        Given.file(repository.resolve("python/sglang/a.py"), "one\n-- /not/a/path\n");
        Given.file(repository.resolve("test/t.py"), "test\n");
        Given.file(repository.resolve("pace"), "0.02\n");
        shell("git init -q && git add -A && git -c user.name=t -c user.email=t@example.org commit -qm one");
    }

    @Test
    void aGoodPatchPassesAndTheCheckoutIsUntouched() {
        Path patch = patch("echo two > python/sglang/a.py; echo new > 'python/sglang/é b.py'");
        shell("echo unsaved > test/t.py");
        String before = shell("git status --porcelain; find . -type f | sort | cksum");
        Node json = gate(patch).exits(0).json();
        assertThat(json.get("patch_hash").text())
                .isEqualTo("sha256:" + Sha256.of(Source.of(patch).bytes()));
        assertThat(json.get("files").texts()).containsExactly("python/sglang/a.py", "python/sglang/é b.py");
        assertThat(shell("git status --porcelain; find . -type f | sort | cksum"))
                .isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true | empty
            echo x > README | outside the allowed paths
            echo x > python/sglang/setup.py | denied by **/setup.py
            git mv test/t.py python/sglang/t.py | test/t.py: denied by test/**
            git mv python/sglang/a.py test/a.py | test/a.py: denied by test/**
            ln -s ../../pace python/sglang/link | symlink
            head -c 9 /dev/zero > python/sglang/b.bin | binary
            printf 'caf\\351' > python/sglang/a.py | not UTF-8
            """)
    void eachRefusalHasItsReason(String change, String reason) {
        assertThat(gate(patch(change)).exits(1).json().get("refusals").texts())
                .anyMatch(refusal -> refusal.contains(reason));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --- /dev/null;+++ /python/sglang/x.py;@@ -0,0 +1 @@;+x | absolute
            --- /dev/null;+++ b/python/sglang/../../x.py;@@ -0,0 +1 @@;+x | climbs
            diff --git a/rust/m b/rust/m;new file mode 160000;--- /dev/null;+++ b/rust/m;@@ -0,0 +1 @@;+Subproject commit 1111111111111111111111111111111111111111 | submodule
            --- a/python/sglang/a.py;+++ b/python/sglang/a.py;@@ -1 +1 @@;-other;+two | git apply --check fails
            Dear maintainers | git apply --check fails
            """)
    void soDoPatchesWrittenByHand(String lines, String reason) {
        Path patch = Given.file(folder.resolve("p.diff"), lines.replace(";", "\n") + "\n");
        assertThat(gate(patch).exits(1).json().get("refusals").texts()).anyMatch(refusal -> refusal.contains(reason));
    }

    @Test
    void aPatchThatTheUsersRulesAllowIsRacedAgainstTheCleanTree() {
        Path patch = patch("echo 0.005 > pace");
        Path rules = Given.file(folder.resolve("rules.json"), "{\"allow\": [\"pace\"]}");
        Node json = gate(patch, "--rules", rules, "--engine-cmd", ScriptedEngine.command(), "--quick")
                .exits(0)
                .json();
        assertThat(json.get("score").number()).isGreaterThan(0.3);
        assertThat(repository.resolve("pace")).hasContent("0.02");
    }

    @Test
    void aRefusedPatchIsNeverRun() {
        gate(patch("echo 0 > pace"), "--engine-cmd", "touch " + folder.resolve("ran") + " # {port}")
                .exits(1);
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    private Cli gate(Path patch, Object... more) {
        return Cli.run(
                "pareton",
                "--patch",
                patch,
                "--repo",
                repository,
                "--json",
                "--out",
                folder.resolve("out"),
                List.of(more));
    }

    private Path patch(String change) {
        shell(change + "; git add -A; git diff --cached -M > ../p.diff; git reset -q --hard");
        return folder.resolve("p.diff");
    }

    private String shell(String script) {
        return Programs.run(60, new ProcessBuilder("sh", "-c", script).directory(repository.toFile()))
                .orFail(script);
    }
}
