package repro.suite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import repro.analysis.Stats;
import repro.result.Goodput;
import repro.result.Request;
import repro.suite.bench.search.Probe;
import repro.suite.bench.search.ProbeJudge;
import repro.suite.bench.search.RateSearch;

/** The search against simulated servers, whose capacity is known and whose clock costs nothing. */
class RateSearchTest {
    private static final Goodput LAX = new Goodput(Map.of("ttft", 1e9));
    private static final int SEEDS = 200;

    /** Serves this many requests at once, first come first. A request takes its time, give or take the spread. */
    private record Server(int slots, double spread, double takesS) {
        Server(int slots, double spread) {
            this(slots, spread, 1);
        }

        Probe probe(double rate, int count, Goodput goodput, Random random) {
            return probe(rate, count, goodput, random, 0);
        }

        Probe probe(double rate, int count, Goodput goodput, Random random, double provenRate) {
            double[] arrivalsS = rate == 0 ? new double[count] : poisson(rate, count, random);
            ProbeJudge judge = new ProbeJudge(rate, arrivalsS, goodput, 95);
            PriorityQueue<Double> freeS = new PriorityQueue<>(Collections.nCopies(rate == 0 ? 1 : slots, 0.0));
            record Open(int index, double endS, Request request) {}
            PriorityQueue<Open> open = new PriorityQueue<>(Comparator.comparingDouble(Open::endS));
            for (int i = 0; i < count; i++) {
                while (!open.isEmpty() && open.peek().endS() <= arrivalsS[i]) {
                    judge.add(open.peek().index(), List.of(open.remove().request()));
                }
                if (judge.hopeless(arrivalsS[i])) {
                    break;
                }
                double startS = Math.max(arrivalsS[i], freeS.remove());
                double endS = startS + takesS * (1 + spread * (2 * random.nextDouble() - 1));
                double sentS = rate == 0 ? startS : arrivalsS[i];
                freeS.add(endS);
                open.add(new Open(
                        i,
                        endS,
                        Request.ok(
                                new Request.Send(sentS, sentS, 0),
                                Request.Times.of(startS + 0.05 - sentS, endS - sentS, endS - sentS),
                                Request.Tokens.of(10, 10))));
            }
            open.forEach(last -> judge.add(last.index(), List.of(last.request())));
            return judge.verdict(provenRate);
        }

        RateSearch search(Goodput goodput, long seed) {
            Random random = new Random(seed);
            RateSearch search = RateSearch.NEW.after(probe(0, 5, goodput, random));
            for (OptionalDouble rate = search.nextRate(Double.POSITIVE_INFINITY);
                    rate.isPresent();
                    rate = search.nextRate(Double.POSITIVE_INFINITY)) {
                double next = rate.getAsDouble();
                search =
                        search.after(probe(next, search.requests(next, 200, 15), goodput, random, search.provenRate()));
            }
            return search;
        }
    }

    @Test
    void itLandsWithinFifteenPercentOfTheCapacityEvenWhereNoLimitBinds() {
        for (Server server : List.of(new Server(1, 0), new Server(4, 0), new Server(4, 0.5), new Server(50, 0.9))) {
            List<RateSearch> searches = IntStream.range(0, SEEDS)
                    .mapToObj(seed -> server.search(LAX, seed))
                    .toList();
            double[] shares =
                    Stats.of(searches, search -> search.best().orElseThrow().rate() / server.slots());
            assertThat(Stats.max(shares)).as("%s", server).isLessThan(1.15);
            assertThat(Arrays.stream(shares).filter(share -> share >= 0.85).count())
                    .as("%s", server)
                    .isGreaterThanOrEqualTo(SEEDS * 95 / 100);
            assertThat(searches)
                    .allMatch(search -> search.bound().orElseThrow().rate()
                            <= RateSearch.PRECISION
                                    * search.best().orElseThrow().rate());
        }
    }

    @Test
    void aGrowingQueueFailsThoughEveryRequestMeetsItsLimits() {
        Server server = new Server(4, 0);
        for (int seed = 0; seed < SEEDS; seed++) {
            Probe probe = server.probe(4 * 1.15, 200, LAX, new Random(seed));
            assertThat(probe.outcome()).isEqualTo(Probe.Ending.QUEUE_GREW);
            assertThat(probe.good()).isEqualTo(probe.sent());
        }
    }

    @Test
    void aTightLimitBindsBeforeTheCapacityDoes() {
        // With one slot, the share of requests that wait at all is the load itself (Wolff's PASTA).
        Server server = new Server(1, 0);
        Goodput noWait = new Goodput(Map.of("ttft", 1050.0));
        double[] rates = IntStream.range(0, 50)
                .mapToDouble(
                        seed -> server.search(noWait, seed).best().orElseThrow().rate())
                .toArray();
        // In M/D/1 a wait is at most one service time with probability (1 - load) e^load, which is 0.95 at 0.287.
        assertThat(Stats.median(rates)).isBetween(0.85 * 0.287, 1.15 * 0.287);
    }

    @Test
    void aHopelessProbeStopsEarly() {
        Server server = new Server(4, 0);
        assertThat(server.probe(8, 1000, new Goodput(Map.of("ttft", 500.0)), new Random(1))
                        .sent())
                .isLessThan(150);
        assertThat(server.probe(40, 1000, LAX, new Random(1)).sent()).isLessThan(400);
    }

    @Test
    void limitsThatNoRequestCanMeetEndTheSearchAtOnce() {
        RateSearch search = new Server(4, 0).search(new Goodput(Map.of("ttft", 10.0)), 1);
        assertThat(search.probes()).hasSize(1);
        assertThat(search.best()).isEmpty();
    }

    @Test
    void aServerThatNeverFailsEndsItAtTheHighestRate() {
        RateSearch search = RateSearch.NEW.after(new Probe(0, Probe.Ending.SUSTAINED, 5, 5, 0.01, 100));
        for (OptionalDouble rate = search.nextRate(3); rate.isPresent(); rate = search.nextRate(3)) {
            search = search.after(new Probe(rate.getAsDouble(), Probe.Ending.SUSTAINED, 200, 200, 0.01, 1));
        }
        assertThat(search.probes().get(1).rate()).isEqualTo(3);
        assertThat(search.best().orElseThrow().rate()).isEqualTo(RateSearch.HIGHEST_RATE);
        assertThat(search.bound()).isEmpty();
    }

    @Test
    void rechecksNoticeAServerThatChangedAndLeaveASteadyOneAlone() {
        Server usual = new Server(6, 0.2);
        Map<String, IntFunction<Server>> changes = Map.of(
                "three times slower", probe -> probe < 3 ? usual : new Server(6, 0.2, 3),
                "three times faster", probe -> probe < 3 ? usual : new Server(6, 0.2, 0.33),
                "a third of its slots", probe -> probe < 2 ? usual : new Server(2, 0.2),
                "slow for one probe", probe -> probe == 1 ? new Server(6, 0.2, 3) : usual);
        for (Goodput goodput : List.of(LAX, new Goodput(Map.of("ttft", 1000.0)))) {
            changes.forEach((name, change) ->
                    assertThat(drifts(goodput, change)).as(name).isGreaterThanOrEqualTo(45));
            for (Server steady : List.of(new Server(1, 0), usual, new Server(50, 0.2))) {
                assertThat(drifts(goodput, _ -> steady)).as("%s", steady).isZero();
            }
        }
    }

    /** In how many of 50 searches a recheck shows a change. As in a real one, a rate has the same arrivals each time. */
    private static long drifts(Goodput goodput, IntFunction<Server> atProbe) {
        return IntStream.range(0, 50)
                .mapToObj(seed -> {
                    RateSearch search = RateSearch.NEW;
                    for (OptionalDouble next = OptionalDouble.of(0); next.isPresent(); ) {
                        double rate = next.getAsDouble();
                        int count = rate == 0 ? 5 : search.requests(rate, 200, 15);
                        search = search.after(atProbe.apply(search.probes().size())
                                .probe(rate, count, goodput, new Random(seed), search.provenRate()));
                        next = search.nextRate(4).isPresent() ? search.nextRate(4) : search.nextRecheck();
                    }
                    return search;
                })
                .filter(search -> search.rechecks()
                        .anyMatch(again -> Drift.changed(search.probes().get(search.firstAt(again.rate())), again)))
                .count();
    }

    /** Stretched to end at count / rate, as the real schedule is. */
    private static double[] poisson(double rate, int count, Random random) {
        double[] dueS = new double[count];
        Arrays.setAll(dueS, _ -> random.nextExponential());
        Arrays.parallelPrefix(dueS, Double::sum);
        double stretch = count / rate / dueS[count - 1];
        return Arrays.stream(dueS).map(due -> due * stretch).toArray();
    }
}
