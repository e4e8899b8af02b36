//SOURCES Arguments.java
//SOURCES Builtins.java
//SOURCES Expressions.java
//SOURCES Lexer.java
//SOURCES Scope.java
//SOURCES Template.java
//SOURCES TemplateError.java
//SOURCES Values.java

/**
 * The part of Jinja that chat templates use, with the settings of Hugging Face's transformers. Java's Jinja library,
 * Jinjava, lacks Python's methods and slices and renders most real chat templates differently. A template here reaches
 * only the plain values that it is given, and whatever is not implemented is an error, never a different text.
 */
@NullMarked
package repro.workload.jinja;

import org.jspecify.annotations.NullMarked;
