//SOURCES HtmlText.java JsonSheets.java Layout.java Line.java LineTables.java
//SOURCES MarkdownText.java Outline.java Pairs.java Sheet.java
//DEPS org.commonmark:commonmark:0.33.0 org.jsoup:jsoup:1.21.2

/** Cuts any page into lines of text and plain grids, whatever its markup. */
@NullMarked
package repro.format.pages.cut;

import org.jspecify.annotations.NullMarked;
