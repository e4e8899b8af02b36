//SOURCES Codec.java RoundTrips.java TokenizerFolder.java TokenizerJson.java TokenizerService.java
//DEPS ai.djl.huggingface:tokenizers:0.40.0
//DEPS com.fasterxml.jackson.core:jackson-databind:2.23.0 org.jspecify:jspecify:1.0.1 org.slf4j:slf4j-nop:2.0.20

/** A Hugging Face tokenizer that behaves as the transformers library makes it. It runs as its own process. */
@NullMarked
package repro.builtin.tokenizer;

import org.jspecify.annotations.NullMarked;
