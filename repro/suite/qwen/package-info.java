//SOURCES Derived.java
//SOURCES Prompts.java
//SOURCES QwenClaims.java
//SOURCES QwenFigures.java
//SOURCES QwenFold.java
//SOURCES QwenPlanner.java
//SOURCES QwenRecord.java
//SOURCES QwenReplay.java
//SOURCES QwenResult.java
//SOURCES QwenRow.java
//SOURCES QwenSuite.java
//SOURCES QwenTables.java
//SOURCES QwenWords.java
//FILES data/qwen-b70/qwen-b70.json=../../../data/qwen-b70/qwen-b70.json
//FILES data/qwen-b70/setup.json=../../../data/qwen-b70/setup.json
//FILES data/qwen-b70/stand-in-prompts.json=../../../data/qwen-b70/stand-in-prompts.json

/** Qwen on Arc B70: tokens a second, one prompt at a time. */
@NullMarked
package repro.suite.qwen;

import org.jspecify.annotations.NullMarked;
