package repro.report;

import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds room for words next to the data that they name, where they cover no mark and no other words. */
final class LabelPlacer {
    /** The directions to try from a point, the best first. */
    private static final int[][] DIRECTIONS = {{1, 0}, {-1, -1}, {1, 1}, {0, -1}, {1, -1}, {-1, 0}, {0, 1}, {-1, 1}};

    private final Rectangle2D area;
    private final List<Line2D> lines = new ArrayList<>();
    private final List<Rectangle2D> boxes = new ArrayList<>();

    LabelPlacer(Rectangle2D area) {
        this.area = area;
    }

    void avoid(Line2D line) {
        lines.add(line);
    }

    void avoid(Rectangle2D box) {
        boxes.add(box);
    }

    /** Takes the first free box of this size that lies {@code gap} away from one of the points. */
    Optional<Rectangle2D> near(List<Point2D> points, double width, double height, double gap) {
        for (Point2D point : points) {
            for (int[] direction : DIRECTIONS) {
                double reach = direction[0] * direction[1] == 0 ? gap : 0.75 * gap;
                Rectangle2D box = new Rectangle2D.Double(
                        point.getX() + direction[0] * (reach + width / 2) - width / 2,
                        point.getY() + direction[1] * (reach + height / 2) - height / 2,
                        width,
                        height);
                if (area.contains(box)
                        && boxes.stream().noneMatch(box::intersects)
                        && lines.stream().noneMatch(box::intersectsLine)) {
                    boxes.add(box);
                    return Optional.of(box);
                }
            }
        }
        return Optional.empty();
    }
}
