//SOURCES Clip.java Csv.java Drawing.java Figure.java Finding.java Grid.java Pens.java Plot.java Report.java
//SOURCES Section.java Typeface.java
//DEPS org.knowm.xchart:xchart:4.0.3 de.erichseifert.vectorgraphics2d:VectorGraphics2D:0.13
//DEPS com.samskivert:jmustache:1.16 net.sf.jasperreports:jasperreports-fonts:7.1.1
//FILES repro/report/html.mustache=html.mustache repro/report/markdown.mustache=markdown.mustache

/** Figures, and the report folder in HTML, Markdown and CSV. */
@NullMarked
package repro.report;

import org.jspecify.annotations.NullMarked;
