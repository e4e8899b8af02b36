package repro.client;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.MersenneTwister;
import repro.base.Failure;

/** Arrival schedules, as seconds from the start. */
public final class Arrivals {
    private Arrivals() {}

    /** The running sums of CPython's {@code random.Random(seed).expovariate(rate)} below the window. */
    public static DoubleStream poisson(long seed, double perSecond, double windowS) {
        if (!(perSecond >= 0 && Double.isFinite(perSecond))) {
            throw Failure.input("a rate of arrivals should be finite and not negative, but it is %s", perSecond);
        }
        // CPython seeds with the 32-bit words of the absolute value, lowest first.
        long magnitude = Math.abs(seed);
        int high = (int) (magnitude >>> 32);
        MersenneTwister twister =
                new MersenneTwister(high == 0 ? new int[] {(int) magnitude} : new int[] {(int) magnitude, high});
        return DoubleStream.iterate(0, t -> {
                    // The stream may be all but endless, and a notebook's stop button only interrupts.
                    if (Thread.currentThread().isInterrupted()) {
                        throw Failure.interrupted();
                    }
                    return t - Math.log(1 - uniform(twister)) / perSecond;
                })
                .skip(1)
                .takeWhile(t -> t < windowS);
    }

    public static DoubleStream evenly(int count, double gapS) {
        return IntStream.range(0, count).mapToDouble(i -> i * gapS);
    }

    /** 53 bits from two draws. The library's own nextDouble takes 52. */
    private static double uniform(MersenneTwister twister) {
        return ((twister.nextInt() >>> 5) * 0x1p26 + (twister.nextInt() >>> 6)) / 0x1p53;
    }
}
