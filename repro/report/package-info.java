//SOURCES Clip.java
//SOURCES Csv.java
//SOURCES Drawing.java
//SOURCES Figure.java
//SOURCES Finding.java
//SOURCES Grid.java
//SOURCES MarkStyles.java
//SOURCES Plot.java
//SOURCES Report.java
//SOURCES Section.java
//SOURCES Typeface.java
//DEPS org.knowm.xchart:xchart:4.0.3 de.erichseifert.vectorgraphics2d:VectorGraphics2D:0.13
//DEPS com.samskivert:jmustache:1.16 net.sf.jasperreports:jasperreports-fonts:7.1.1
//FILES repro/report/html.mustache=html.mustache repro/report/markdown.mustache=markdown.mustache

/** Figures, and the report folder in HTML, Markdown and CSV. */
@NullMarked
package repro.report;

import org.jspecify.annotations.NullMarked;
