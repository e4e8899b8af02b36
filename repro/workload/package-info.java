//SOURCES AgentTrace.java
//SOURCES AnswerTokenizer.java
//SOURCES ChatTemplate.java
//SOURCES CommandWords.java
//SOURCES Conversation.java
//SOURCES ConversationTrace.java
//SOURCES CustomDataset.java
//SOURCES Dataset.java
//SOURCES DatasetFile.java
//SOURCES FillerWords.java
//SOURCES Flag.java
//SOURCES FlagValues.java
//SOURCES Limits.java
//SOURCES Load.java
//SOURCES OtherFlags.java
//SOURCES Pacing.java
//SOURCES PointSettings.java
//SOURCES Prompt.java
//SOURCES RandomDataset.java
//SOURCES Release.java
//SOURCES RequestFormat.java
//SOURCES Requests.java
//SOURCES Schedule.java
//SOURCES ShareGptDataset.java
//SOURCES SpokenTexts.java
//SOURCES Timetable.java
//SOURCES Tokenizer.java
//SOURCES TokenizerFiles.java
//SOURCES TraceDataset.java
//SOURCES Vocabulary.java
//SOURCES WorkloadOptions.java
//SOURCES jinja/package-info.java
//SOURCES random/package-info.java
//FILES data/sentences.txt=../../data/sentences.txt

/** Makes the requests and the schedule that a vllm bench serve command line describes. */
@NullMarked
package repro.workload;

import org.jspecify.annotations.NullMarked;
