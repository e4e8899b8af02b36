//SOURCES Address.java
//SOURCES Download.java Gguf.java Hub.java HubCache.java LlamaConversion.java Models.java
//SOURCES Proxies.java
//DEPS me.tongfei:progressbar:0.10.2
//FILES data/models.json=../../data/models.json

/** Model files: download, cache and conversion. */
@NullMarked
package repro.model;

import org.jspecify.annotations.NullMarked;
