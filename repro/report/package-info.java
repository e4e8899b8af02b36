//SOURCES Axis.java
//SOURCES Chart.java
//SOURCES CurveChart.java
//SOURCES Drawing.java
//SOURCES Figure.java
//SOURCES Finding.java
//SOURCES ImageWriter.java
//SOURCES LabelPlacer.java
//SOURCES Palette.java
//SOURCES Plot.java
//SOURCES RowChart.java
//SOURCES Scene.java
//SOURCES Typeface.java
//DEPS org.knowm.xchart:xchart:4.0.3 org.apache.xmlgraphics:batik-svggen:1.19
//DEPS de.rototor.pdfbox:graphics2d:3.0.5 org.apache.pdfbox:pdfbox:3.0.5
//DEPS net.sf.jasperreports:jasperreports-fonts:7.1.1

/** Figures, which XChart draws, and the finding as a reader is told it. */
@NullMarked
package repro.report;

import org.jspecify.annotations.NullMarked;
