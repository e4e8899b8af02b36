package repro.view;

import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import repro.analysis.Claim;
import repro.analysis.Columns;
import repro.base.Fmt;
import repro.page.Section;
import repro.page.TableView;

/** The parts of a report that say which of a file's numbers were checked, and how. */
public final class ClaimSections {
    private static final int NAMED_FIELDS = 3;

    private ClaimSections() {}

    /** Empty if there are none. */
    public static Section mismatches(List<Claim> claims) {
        return Section.of("Numbers that the file's own data contradicts")
                .table(TableView.of(Claim.table(Claim.withStatus(claims, Claim.Status.MISMATCH)))
                        .named("mismatches")
                        .only("claim", "published", "recomputed", "note")
                        .head("claim", "Place in the file", "")
                        .head("published", "The file says", "")
                        .head("recomputed", "Its data gives", "")
                        .head("note", "The check", ""));
    }

    /** Checks with the same outcome and method share a line. */
    public static Section tally(List<Claim> claims) {
        Collection<List<Claim>> groups = claims.stream()
                .sorted(Comparator.comparing(Claim::status).reversed())
                .collect(groupingBy(
                        claim -> claim.status() + claim.note().replaceFirst("^record-\\d+\\.json: ", ""),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
        return Section.of("What was checked")
                .text(
                        claims.isEmpty()
                                ? ""
                                : sentence(claims) + " The file claims.csv beside this report lists each one.")
                .table(TableView.of(Columns.of("checks", groups)
                        .text("outcome", group -> group.getFirst().status().toString())
                        .integer("numbers", List::size)
                        .text("fields", ClaimSections::fields)
                        .text("how", group -> group.getFirst().note())
                        .table()));
    }

    /** The names of the fields in a group, without their places in the file. */
    private static String fields(List<Claim> group) {
        List<String> names = group.stream()
                .map(claim -> claim.claim().replaceAll("(/\\d+)+$", "").replaceFirst("^.*/(?=.)", ""))
                .distinct()
                .toList();
        return String.join(", ", names.subList(0, Math.min(NAMED_FIELDS, names.size())))
                + (names.size() > NAMED_FIELDS ? " and " + (names.size() - NAMED_FIELDS) + " more" : "");
    }

    static String sentence(List<Claim> claims) {
        return "Of " + Fmt.count(claims.size(), "number") + " to check: " + Claim.tally(claims) + ".";
    }
}
