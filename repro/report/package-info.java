//SOURCES Axis.java
//SOURCES Chart.java
//SOURCES Clip.java
//SOURCES Csv.java
//SOURCES CurveChart.java
//SOURCES Drawing.java
//SOURCES Encoder.java
//SOURCES Figure.java
//SOURCES Finding.java
//SOURCES FirstScreen.java
//SOURCES Glossary.java
//SOURCES Grid.java
//SOURCES Head.java
//SOURCES Invocation.java
//SOURCES LabelPlacer.java
//SOURCES Latex.java
//SOURCES Markdown.java
//SOURCES Page.java
//SOURCES Palette.java
//SOURCES Plot.java
//SOURCES Report.java
//SOURCES RowChart.java
//SOURCES Scene.java
//SOURCES Section.java
//SOURCES TableView.java
//SOURCES Typeface.java
//SOURCES Units.java
//DEPS org.knowm.xchart:xchart:4.0.3 org.apache.xmlgraphics:batik-svggen:1.19
//DEPS de.rototor.pdfbox:graphics2d:3.0.5 org.apache.pdfbox:pdfbox:3.0.5
//DEPS com.samskivert:jmustache:1.16 net.sf.jasperreports:jasperreports-fonts:7.1.1
//FILES repro/report/html.mustache=html.mustache repro/report/markdown.mustache=markdown.mustache
//FILES repro/report/glossary.txt=glossary.txt

/** The report folder: its page in HTML and Markdown, its figures and its tables. */
@NullMarked
package repro.report;

import org.jspecify.annotations.NullMarked;
