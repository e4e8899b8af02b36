//SOURCES AnswerTokenizer.java
//SOURCES ChatTemplate.java
//SOURCES CommandWords.java
//SOURCES CustomDataset.java
//SOURCES Dataset.java
//SOURCES DatasetFile.java
//SOURCES Flag.java
//SOURCES FlagValues.java
//SOURCES Integers.java
//SOURCES LegacyRandom.java
//SOURCES Limits.java
//SOURCES Load.java
//SOURCES OtherFlags.java
//SOURCES Pcg64.java
//SOURCES PointSettings.java
//SOURCES Prompt.java
//SOURCES PythonHash.java
//SOURCES PythonRandom.java
//SOURCES RandomDataset.java
//SOURCES Release.java
//SOURCES RequestFormat.java
//SOURCES Requests.java
//SOURCES ShareGptDataset.java
//SOURCES Tokenizer.java
//SOURCES TokenizerFiles.java
//SOURCES TraceDataset.java
//SOURCES Twister.java
//SOURCES Vocabulary.java
//SOURCES WorkloadOptions.java
//SOURCES jinja/package-info.java

/** Makes the requests and the schedule that a vllm bench serve command line describes. */
@NullMarked
package repro.workload;

import org.jspecify.annotations.NullMarked;
