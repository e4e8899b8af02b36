package repro.limit.facts;

/**
 * What a model's speed depends on. Parts that text does not use, such as a vision tower, are left out.
 *
 * @param active the weights that one token reads: without idle experts, and without the embedding table
 * @param head the weights of the output layer, which are as many as those of the embedding table
 * @param tied whether those two are the same weights
 * @param cacheBytes what each token of the context adds to the cache at 16 bits, in the layers that read all of it
 * @param slidingCacheBytes the same in the layers that read only the last {@code window} tokens
 * @param precision that in which it was released; empty if that says nothing of how it is run
 * @param bytes the size of the weights that were run; 0 if it is not known
 */
public record ModelShape(
        String name,
        double parameters,
        double active,
        double head,
        boolean tied,
        boolean experts,
        int layers,
        double cacheBytes,
        double slidingCacheBytes,
        double window,
        String precision,
        double bytes,
        String source) {

    /** One stream's cache after this many tokens, at 16 bits. */
    public double cacheAt(double tokens) {
        return cacheBytes * tokens + slidingCacheBytes * Math.min(tokens, window);
    }

    public ModelShape with(String otherName, double size) {
        return new ModelShape(
                otherName,
                parameters,
                active,
                head,
                tied,
                experts,
                layers,
                cacheBytes,
                slidingCacheBytes,
                window,
                precision,
                size,
                source);
    }

    /** A model that is built like this one. With {@code read} NaN, a token reads the same share of its weights. */
    ModelShape resized(String other, double total, double read) {
        double reads = Double.isNaN(read) ? active * total / parameters : read;
        return new ModelShape(
                other,
                total,
                reads,
                head * reads / active,
                tied,
                experts,
                layers,
                cacheBytes,
                slidingCacheBytes,
                window,
                "",
                0,
                "built like " + name);
    }
}
