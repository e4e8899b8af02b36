package repro.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import repro.analysis.Claim.Status;
import repro.base.Json;
import repro.base.Node;

/** Collects the claims of one file. A place that the file lacks makes no claim, so all versions of a format share code. */
public final class Claims {
    /** Room for another order of floating-point operations. */
    private static final double RELATIVE = 1e-9;

    private final List<Claim> claims = new ArrayList<>();
    private final Set<String> claimed = new HashSet<>();

    public List<Claim> list() {
        return List.copyOf(claims);
    }

    public void recomputed(Node published, @Nullable Object value, String note) {
        recomputed(published, value, 0, note);
    }

    /** Checks a number, flag, text, list or object. NaN stands for null. */
    public void recomputed(Node published, @Nullable Object value, double tolerance, String note) {
        compare(published, Json.tree(value), tolerance, Status.RECOMPUTED, note);
    }

    /** Checks a number against other published numbers, not against raw rows. */
    public void consistent(Node published, @Nullable Object value, double tolerance, String note) {
        compare(published, Json.tree(value), tolerance, Status.CONSISTENT, note);
    }

    public void crossCheck(Node published, boolean passes, String note) {
        if (published.exists()) {
            add(published.pointer(), show(published.json()), "", passes ? Status.CONSISTENT : Status.MISMATCH, note);
        }
    }

    public void unverifiable(Node published, String missing) {
        if (published.present()) {
            add(published.pointer(), show(published.json()), "", Status.UNVERIFIABLE, missing);
        }
    }

    /** Every number and flag below this place that has no claim yet is unverifiable. */
    public void rest(Node place, String missing) {
        if (has(place)) {
            return;
        }
        if (place.json().isContainerNode()) {
            Collection<Node> inner =
                    place.json().isArray() ? place.list() : place.members().values();
            inner.forEach(node -> rest(node, missing));
        } else if (!place.json().isTextual()) {
            unverifiable(place, missing);
        }
    }

    public boolean has(Node place) {
        return claimed.contains(place.pointer());
    }

    public void add(String claim, String published, String recomputed, Status status, String note) {
        claims.add(new Claim(claim, published, recomputed, status, note));
        claimed.add(claim);
    }

    private void compare(Node published, JsonNode value, double tolerance, Status ifEqual, String note) {
        JsonNode stated = published.json();
        if (stated.isArray() && value.isArray() && stated.size() == value.size()) {
            for (int i = 0; i < value.size(); i++) {
                compare(published.get(i), value.get(i), tolerance, ifEqual, note);
            }
        } else if (stated.isObject() && value.isObject()) {
            value.properties().forEach(e -> compare(published.get(e.getKey()), e.getValue(), tolerance, ifEqual, note));
        } else if (published.exists()) {
            Status status = equal(stated, value, tolerance) ? ifEqual : Status.MISMATCH;
            add(published.pointer(), show(stated), show(value), status, note);
        }
    }

    private static boolean equal(JsonNode stated, JsonNode value, double tolerance) {
        if (stated.isNumber() && value.isNumber()) {
            return Math.abs(stated.doubleValue() - value.doubleValue())
                    <= (tolerance > 0 ? tolerance * (1 + 1e-6) : RELATIVE * Math.abs(value.doubleValue()));
        }
        return stated.equals(value) || (value.isNull() && stated.isDouble() && Double.isNaN(stated.doubleValue()));
    }

    private static String show(JsonNode value) {
        if (value.isArray() && value.size() > 6) {
            return value.size() + " values";
        }
        return value.isTextual() ? value.textValue() : value.toString();
    }
}
