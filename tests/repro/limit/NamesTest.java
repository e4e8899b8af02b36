package repro.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import repro.limit.facts.Device;
import repro.limit.facts.Devices;
import repro.limit.facts.Found;
import repro.limit.facts.ModelShape;
import repro.limit.facts.ModelShapes;
import repro.limit.facts.Precision;
import repro.testing.Given;

/** Names as people write them. */
class NamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4090                                      | 1008  | 24  | true
            RTX4090                                   | 1008  | 24  | true
            one RTX 4090                              | 1008  | 24  | true
            RTX 4090 48GB                             | 1008  | 48  | true
            NVIDIA GeForce RTX 4090 Laptop GPU        | 576   | 16  | true
            laptop 4090                               | 576   | 16  | true
            2x3090                                    | 1872  | 48  | true
            3090x2                                    | 1872  | 48  | true
            3090 x 2                                  | 1872  | 48  | true
            dual RTX 3090s                            | 1872  | 48  | true
            2 × RTX 3090 (24 GB)                      | 1872  | 48  | true
            NVIDIA GeForce RTX 3090, NVIDIA GeForce RTX 3090 | 1872 | 48 | true
            RTX 4090 + RTX 3090                       | 1944  | 48  | true
            RTX 3080                                  | 912   | 12  | true
            RTX 3080 10GB                             | 760   | 10  | true
            4070 Ti SUPER                             | 672   | 16  | true
            4060ti 16g                                | 288   | 16  | true
            H100 SXM                                  | 3350  | 80  | true
            NVIDIA H100 80GB HBM3                     | 3350  | 80  | true
            H100-PCIE-80GB                            | 2000  | 80  | true
            H100                                      | 3900  | 94  | true
            8*H200                                    | 38400 | 1128 | true
            8 H100 SXM5 GPUs                          | 26800 | 640 | true
            A100-SXM4-40GB                            | 1555  | 40  | true
            Nvidia A100 GPU                           | 2039  | 80  | true
            2xT4                                      | 640   | 32  | true
            A10G                                      | 600   | 24  | true
            L40S                                      | 864   | 48  | true
            RTX A6000                                 | 768   | 48  | true
            RTX 6000 Ada Generation                   | 960   | 48  | true
            RTX PRO 6000 Blackwell Max-Q Workstation Edition | 1792 | 96 | true
            7900XTX                                   | 960   | 24  | true
            7900 xtx                                  | 960   | 24  | true
            AMD Radeon RX 7900 XT                     | 800   | 20  | true
            mi300x                                    | 5300  | 192 | true
            Intel(R) Arc(TM) Pro B70 Graphics         | 608   | 32  | true
            M4 Max                                    | 546   | 128 | true
            MacBook Pro M4 Max 36GB                   | 410   | 36  | true
            Apple M3 Ultra (256GB)                    | 819   | 256 | true
            Mac mini M4                               | 120   | 32  | true
            NVIDIA GB10                               | 273   | 128 | true
            DGX Spark                                 | 273   | 128 | true
            AMD Ryzen AI Max+ 395                     | 256   | 128 | true
            8x H100 640GB                             | 26800 | 640 | true
            2x 4090 48GB                              | 2016  | 96  | true
            RTX 3090 x2 + RTX 3060 x2                 | 2592  | 72  | true
            RTX 4070 Max-Q                            | 256   | 8   | true
            H100 cluster                              | 3900  | 94  | false
            DGX H100                                  | 31200 | 752 | false
            GB200 NVL72                               | 576000 | 13392 | false
            RTX 3090, Frobnitz 9                      | 936   | 24  | false
            Ryzen 9 7950X + RTX 4090                  | 1008  | 24  | false
            """)
    void devices(String name, double bandwidth, double memory, boolean sure) {
        Found<Device> found = Devices.find(name, 1).orElseThrow();
        assertThat(List.of(found.value().bandwidthGbS(), found.value().memoryGib(), found.sure()))
                .containsExactly(bandwidth, memory, sure);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RTX 4090 Ti",
                "RTX 5080 Super",
                "M5 Ultra",
                "RTX 6000",
                "Xeon 5060",
                "Nvidia Tesla M4",
                "GPU",
                "none",
                ""
            })
    void aChipThatTheTableLacksIsNotTakenForItsSibling(String name) {
        assertThat(Devices.find(name, 1)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            meta-llama/Meta-Llama-3.1-8B-Instruct             | 8.03  | 7.5  | true
            llama3.1:70b                                      | 70.55 | 69.5 | true
            /models/Llama-3.2-1B-Instruct-Q4_K_M.gguf         | 1.236 | 1.236 | true
            nvidia/Llama-3_3-Nemotron-Super-49B-v1            | 49.87 | 48.8 | true
            unsloth/Qwen3.6-35B-A3B-MTP-GGUF                  | 34.66 | 2.95 | true
            qwen3:30b                                         | 30.53 | 3.04 | true
            qwen35moe 35B.A3B Q4_K - Medium                   | 34.66 | 2.95 | true
            Qwen/Qwen2.5-7B-Instruct-1M                       | 7.616 | 7.07 | true
            qwen2_5_0.5b                                      | 0.494 | 0.494 | true
            deepseek-ai/DeepSeek-R1                           | 671   | 36.6 | true
            deepseek-ai/DeepSeek-R1-Distill-Llama-70B         | 70.55 | 69.5 | true
            deepseek-ai/DeepSeek-R1-0528-Qwen3-8B             | 8.191 | 7.57 | true
            deepseek-r1:7b                                    | 7.616 | 7.07 | true
            mistralai/Mixtral-8x7B-Instruct-v0.1              | 46.7  | 12.75 | true
            meta-llama/Llama-4-Scout-17B-16E-Instruct         | 107.8 | 16.1 | true
            openai/gpt-oss-120b                               | 116.8 | 5.17 | true
            GLM-4.5-Air-AWQ-4bit                              | 106.9 | 12.8 | true
            microsoft/Phi-4-mini-instruct                     | 3.836 | 3.836 | true
            gemma-4-E4B-it                                    | 7.518 | 4.7  | true
            llama 7B Q4_0                                     | 6.738 | 6.61 | true
            deepreinforce-ai/Ornith-1.0-35B-GGUF              | 34.66 | 2.95 | false
            cerebras/GLM-4.5-Air-REAP-82B-A12B                | 82    | 12   | false
            Mistral-Small-4-119B-2603                         | 119   | 8.78 | false
            Qwen3.8-27B                                       | 26.9  | 25.6 | false
            Llama-3.3-70B + Llama-3.2-1B draft                | 70.55 | 69.5 | false
            gpt2-xl                                           | 0.1244 | 0.1244 | false
            llama 8x7B Q4_K - Medium                          | 46.7  | 12.75 | true
            Frobnitz-19B                                      | 19    | 18.4 | false
            """)
    void models(String name, double billions, double active, boolean sure) {
        Found<ModelShape> found = ModelShapes.find(name, Double.NaN).orElseThrow();
        assertThat(found.value().parameters() / 1e9).isCloseTo(billions, withinPercentage(1));
        assertThat(found.value().active() / 1e9).isCloseTo(active, withinPercentage(1));
        assertThat(found.sure()).isEqualTo(sure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Qwen3-Max", "GLM-5-Flash", "DeepSeek-R1-Distill", "Kimi-K2.9", "llama", "default", ""})
    void aNameWithoutASizeIsNotGuessed(String name) {
        assertThat(ModelShapes.find(name, Double.NaN)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UD-Q4_K_XL                       | Q4_K_XL
            llama 8B Q4_K - Small            | Q4_K_S
            llama 8B IQ4_XS - 4.25 bpw       | IQ4_XS
            model.Q8_0.gguf                  | Q8_0
            bfloat16                         | BF16
            fp16, KV cache q8_0              | FP16
            Qwen3-32B-AWQ                    | INT4
            Qwen2.5-7B-GPTQ-Int8             | INT8
            compressed-tensors (NVFP4+FP8)   | NVFP4
            Qwen3.8-27B-NVFP4-BF16-LMHead    | NVFP4
            4-bit                            | 4 bit
            exl2 4.65bpw                     | 4.65bpw
            Llama-3.1-8B-Instruct            | none
            q9000                            | none
            """)
    void precisions(String text, String name) {
        assertThat(Precision.in(text).map(Precision::name).orElse("none")).isEqualTo(name);
    }

    @Test
    void everyRowIsFoundByItsOwnNameAndHasASource() {
        assertThat(rows("devices")).hasSizeGreaterThan(150).allSatisfy(row -> {
            Found<Device> found = Devices.find(row[0], 1).orElseThrow();
            assertThat(found.value().name()).isEqualTo(row[0]);
            assertThat(found.sure()).as(row[0]).isTrue();
            assertThat(found.value().source()).isNotBlank();
        });
        assertThat(rows("models")).hasSizeGreaterThan(100).allSatisfy(row -> {
            ModelShape shape =
                    ModelShapes.find(row[0], Double.NaN).orElseThrow().value();
            assertThat(shape.name()).isEqualTo(row[0]);
            assertThat(shape.active()).isBetween(shape.head(), shape.parameters());
            assertThat(ModelShapes.find(shape.source(), Double.NaN)
                            .orElseThrow()
                            .value()
                            .active())
                    .as(shape.source())
                    .isCloseTo(shape.active(), withinPercentage(1));
        });
    }

    private static List<String[]> rows(String table) {
        return Given.text(Path.of("data/limit", table + ".csv"))
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
    }
}
