//SOURCES Clip.java
//SOURCES Csv.java
//SOURCES FirstScreen.java
//SOURCES Glossary.java
//SOURCES Grid.java
//SOURCES Head.java
//SOURCES Inputs.java
//SOURCES Invocation.java
//SOURCES Latex.java
//SOURCES Markdown.java
//SOURCES Page.java
//SOURCES Portable.java
//SOURCES Report.java
//SOURCES Section.java
//SOURCES TableView.java
//DEPS com.samskivert:jmustache:1.16
//FILES repro/page/html.mustache=html.mustache repro/page/markdown.mustache=markdown.mustache
//FILES repro/page/glossary.txt=glossary.txt

/** A report as a document: its sections and tables, as HTML, Markdown, LaTeX, CSV and plain text. */
@NullMarked
package repro.page;

import org.jspecify.annotations.NullMarked;
