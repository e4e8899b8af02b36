package repro.workload.random;

import java.util.Arrays;

/** One of NumPy's two sources of random whole numbers. */
public interface Integers {
    /** A number from {@code least} to {@code most}, both included. A range of one number uses no draw. */
    int between(int least, int most);

    default int[] between(int least, int most, int count) {
        int[] drawn = new int[count];
        Arrays.setAll(drawn, _ -> between(least, most));
        return drawn;
    }
}
