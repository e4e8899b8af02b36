package repro.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import repro.base.Fmt;
import tech.tablesaw.api.Table;

/** One derived number in a file, and what became of checking it. */
public record Claim(String claim, String published, String recomputed, Status status, String note) {
    /** How far a claim could be checked. */
    public enum Status {
        /** Derived from raw rows, and equal within the file's own rounding. */
        RECOMPUTED,
        /** Its raw data was not published, but a cross-check passes. */
        CONSISTENT,
        /** There is nothing to check it against. */
        UNVERIFIABLE,
        MISMATCH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** This claim with a note that says which file or side it is from. */
    public Claim from(String source) {
        return new Claim(claim, published, recomputed, status, source + ": " + note);
    }

    public static Table table(List<Claim> claims) {
        return Columns.of("claims", claims)
                .text("claim", Claim::claim)
                .text("published", Claim::published)
                .text("recomputed", Claim::recomputed)
                .text("status", claim -> claim.status().toString())
                .text("note", Claim::note)
                .table();
    }

    public static List<Claim> withStatus(List<Claim> claims, Status status) {
        return claims.stream().filter(claim -> claim.status() == status).toList();
    }

    /** Such as "212 recomputed, 3 unverifiable, no mismatch". */
    public static String tally(List<Claim> claims) {
        List<String> parts = new ArrayList<>();
        for (Status status : List.of(Status.RECOMPUTED, Status.CONSISTENT, Status.UNVERIFIABLE)) {
            int count = withStatus(claims, status).size();
            if (count > 0) {
                parts.add(count + " " + status);
            }
        }
        int mismatches = withStatus(claims, Status.MISMATCH).size();
        parts.add(mismatches == 0 ? "no mismatch" : Fmt.count(mismatches, "mismatch"));
        return String.join(", ", parts);
    }
}
