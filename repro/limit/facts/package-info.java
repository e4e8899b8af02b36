//SOURCES Device.java Devices.java FactTable.java Found.java GgufHeader.java ModelConfig.java
//SOURCES ModelFiles.java ModelShape.java ModelShapes.java Precision.java
//FILES data/limit/devices.csv=../../../data/limit/devices.csv
//FILES data/limit/models.csv=../../../data/limit/models.csv
//FILES data/limit/precisions.csv=../../../data/limit/precisions.csv

/** What is known of devices, models and precisions, and how to find it from a name as people write it. */
@NullMarked
package repro.limit.facts;

import org.jspecify.annotations.NullMarked;
