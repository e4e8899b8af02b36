//SOURCES Engine.java EngineLog.java EngineSpec.java Launch.java Listener.java Recipe.java Sidecar.java TextApi.java
//SOURCES MetricsPage.java
//SOURCES ServerWatch.java
//SOURCES Tuning.java
//SOURCES speech/package-info.java
//FILES repro/builtin/cuda/CudaProbe.java=../../repro/builtin/cuda/CudaProbe.java
//FILES repro/builtin/cuda/package-info.java=../../repro/builtin/cuda/package-info.java
//FILES repro/builtin/cuda/spin.ptx=../../repro/builtin/cuda/spin.ptx
//FILES repro/builtin/http/Front.java=../../repro/builtin/http/Front.java
//FILES repro/builtin/http/Reply.java=../../repro/builtin/http/Reply.java
//FILES repro/builtin/http/Scratch.java=../builtin/http/Scratch.java
//FILES repro/builtin/http/package-info.java=../../repro/builtin/http/package-info.java
//FILES repro/builtin/speech/SpeechEngine.java=../../repro/builtin/speech/SpeechEngine.java
//FILES repro/builtin/speech/package-info.java=../../repro/builtin/speech/package-info.java
//FILES repro/builtin/text/Completions.java=../../repro/builtin/text/Completions.java
//FILES repro/builtin/text/Generator.java=../../repro/builtin/text/Generator.java
//FILES repro/builtin/text/TextEngine.java=../../repro/builtin/text/TextEngine.java
//FILES repro/builtin/text/package-info.java=../../repro/builtin/text/package-info.java
//FILES repro/builtin/tokenizer/Codec.java=../../repro/builtin/tokenizer/Codec.java
//FILES repro/builtin/tokenizer/RoundTrips.java=../../repro/builtin/tokenizer/RoundTrips.java
//FILES repro/builtin/tokenizer/TokenizerFolder.java=../../repro/builtin/tokenizer/TokenizerFolder.java
//FILES repro/builtin/tokenizer/TokenizerJson.java=../../repro/builtin/tokenizer/TokenizerJson.java
//FILES repro/builtin/tokenizer/TokenizerService.java=../../repro/builtin/tokenizer/TokenizerService.java
//FILES repro/builtin/tokenizer/package-info.java=../../repro/builtin/tokenizer/package-info.java
//FILES scripts/CudaProbeMain.java=../../scripts/CudaProbeMain.java
//FILES scripts/SpeechEngineMain.java=../../scripts/SpeechEngineMain.java
//FILES scripts/TextEngineMain.java=../../scripts/TextEngineMain.java
//FILES scripts/TokenizerMain.java=../../scripts/TokenizerMain.java
//FILES data/engines.json=../../data/engines.json jbang=../../jbang jbang.cmd=../../jbang.cmd

/** One life cycle for every engine: launch, wait, stop. Recipes are data. */
@NullMarked
package repro.engine;

import org.jspecify.annotations.NullMarked;
