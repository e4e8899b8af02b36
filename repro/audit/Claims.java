package repro.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import repro.analysis.Claim;
import repro.analysis.Claim.Status;
import repro.base.Json;
import repro.base.Node;

/** Collects the claims of one file. A place that the file lacks makes no claim, so all versions of a format share code. */
public final class Claims {
    /** Room for another order of floating-point operations. */
    private static final double RELATIVE = 1e-9;

    private static final String UNCHECKED = "nothing in the file checks it";

    private final Map<String, Claim> impossible = new LinkedHashMap<>();
    private final Set<String> raw = new HashSet<>();
    private final Set<String> exempt = new HashSet<>();
    private final List<Claim> claims = new ArrayList<>();
    private final Set<String> claimed = new HashSet<>();

    public List<Claim> list() {
        return Stream.concat(
                        impossible.values().stream(),
                        claims.stream().filter(claim -> !impossible.containsKey(claim.claim())))
                .toList();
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

    /** Marks a place, and all below it, as raw data: what the checks start from, and no claim itself. */
    public void raw(Node place) {
        raw.add(place.pointer());
    }

    /** Marks a place as raw data whose values are not judged by their names: settings, where -1 may mean "all". */
    public void exempt(Node place) {
        exempt.add(place.pointer());
    }

    /** Lists a place that the format always has, if this file lacks it, since the checks that need it were not made. */
    public void expect(Node place) {
        if (!place.exists()) {
            add(
                    place.pointer(),
                    "",
                    "",
                    Status.UNVERIFIABLE,
                    "missing from the file, so the checks that need it were not made");
        }
    }

    /**
     * Ends the audit of a file. Every number and flag that is neither raw data nor checked is listed as unchecked, so that
     * a misspelt key shows. A value that cannot be, such as a negative time, is a mismatch whatever else it passed.
     *
     * @param rawPlaces pointers from the root to raw data, in which * stands for any one key or index
     */
    public List<Claim> close(Node root, String... rawPlaces) {
        Stream.of(rawPlaces).flatMap(pattern -> root.matching(pattern).stream()).forEach(this::raw);
        sweep(root, "", false);
        return list();
    }

    private void sweep(Node place, String name, boolean covered) {
        if (exempt.contains(place.pointer())) {
            return;
        }
        boolean accounted = covered || has(place) || raw.contains(place.pointer());
        JsonNode json = place.json();
        if (json.isObject()) {
            place.members().forEach((key, inner) -> sweep(inner, Impossible.name(name, key), accounted));
        } else if (json.isArray()) {
            // A list of bare numbers is one claim.
            boolean whole = !accounted && json.path(0).isNumber() && !has(place.get(0));
            if (whole) {
                unverifiable(place, UNCHECKED);
            }
            for (int i = 0; i < json.size(); i++) {
                JsonNode item = json.get(i);
                if (item.isContainerNode() || !(accounted || whole) || item.doubleValue() < 0) {
                    sweep(place.get(i), name, accounted || whole);
                }
            }
        } else if (json.isNumber() || json.isBoolean()) {
            Optional<String> fault = Impossible.fault(name, json.doubleValue());
            if (fault.isPresent()) {
                impossible.put(
                        place.pointer(), new Claim(place.pointer(), show(json), "", Status.MISMATCH, fault.get()));
            } else if (!accounted) {
                unverifiable(place, UNCHECKED);
            }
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
