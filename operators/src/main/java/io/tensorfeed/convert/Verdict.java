package io.tensorfeed.convert;

import io.tensorfeed.schemas.Finding;
import java.util.ArrayList;
import java.util.List;

/** Whether a frame goes on to be converted. */
sealed interface Verdict permits Admitted, Verdict.Declined {
    /** The frame is rejected or dropped, and its first finding says why. */
    record Declined(String status, List<Finding> findings) implements Verdict {
        static Declined of(String status, Finding cause, List<Finding> others) {
            List<Finding> findings = new ArrayList<>(others);
            findings.add(0, cause);
            return new Declined(status, findings);
        }
    }
}
