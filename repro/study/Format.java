package repro.study;

import repro.base.Source;

/** A kind of result file, known by its content. */
public interface Format {
    boolean recognises(Source source);

    Study read(Source source);
}
