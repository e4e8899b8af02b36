//SOURCES Amount.java Identity.java Lexicon.java Mentions.java Sense.java Tool.java Dimension.java
//FILES data/pages/words.txt=../../../../data/pages/words.txt
//FILES data/pages/tools.txt=../../../../data/pages/tools.txt

/** What the words and numbers of a page mean, by the vocabulary in data/pages. */
@NullMarked
package repro.format.pages.words;

import org.jspecify.annotations.NullMarked;
