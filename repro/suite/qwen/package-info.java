//SOURCES Derived.java Prompts.java QwenClaims.java QwenFigures.java QwenFold.java QwenPlanner.java QwenRecord.java
//SOURCES QwenReplay.java QwenSuite.java QwenTables.java Row.java
//SOURCES QwenResult.java
//SOURCES QwenWords.java
//FILES data/qwen-b70/qwen-b70.json=../../../data/qwen-b70/qwen-b70.json
//FILES data/qwen-b70/setup.json=../../../data/qwen-b70/setup.json
//FILES data/qwen-b70/stand-in-prompts.json=../../../data/qwen-b70/stand-in-prompts.json

/** Qwen on Arc B70: tokens a second, one prompt at a time. */
@NullMarked
package repro.suite.qwen;

import org.jspecify.annotations.NullMarked;
