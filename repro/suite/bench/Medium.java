package repro.suite.bench;

import java.util.List;
import repro.analysis.Units;
import repro.result.Metric;
import repro.result.Point;
import repro.result.Workload;

/** What a run's answers are, and so by which metrics it is told. */
enum Medium {
    TEXT(
            Metric.OUTPUT_THROUGHPUT,
            Metric.TTFT,
            Metric.TPOT,
            Metric.TIMES,
            "usd_per_million_tokens",
            1e6,
            "a million output tokens"),
    SPEECH(
            Metric.AUDIO_THROUGHPUT,
            Metric.AUDIO_TTFP,
            Metric.STALL,
            List.of(Metric.AUDIO_TTFP, Metric.FIRST_SOUND, Metric.STALL, Metric.E2EL),
            "usd_per_audio_hour",
            3600,
            "an hour of audio");

    final Metric throughput;
    /** The wait for the start of an answer. */
    final Metric first;
    /** How the rest of it came. */
    final Metric pace;

    @SuppressWarnings("ImmutableEnumChecker") // made by List.of
    final List<Metric> times;

    /** The key of the price, which is that of so many tokens or seconds of audio. */
    final String price;

    final double priced;
    final String pricedWords;

    Medium(
            Metric throughput,
            Metric first,
            Metric pace,
            List<Metric> times,
            String price,
            double priced,
            String pricedWords) {
        this.throughput = throughput;
        this.first = first;
        this.pace = pace;
        this.times = times;
        this.price = price;
        this.priced = priced;
        this.pricedWords = pricedWords;
    }

    static Medium of(Workload workload) {
        return workload.speech() ? SPEECH : TEXT;
    }

    /** Such as "an hour of audio costs $0.20". */
    String costs(double usd) {
        return pricedWords + (this == TEXT ? " cost " : " costs ") + Units.usd(usd);
    }

    /** Such as "512 tokens/s". */
    String speed(Point point) {
        return Units.with(point.value(throughput), throughput.unit());
    }
}
