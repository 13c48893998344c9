package io.millrace.partitions.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an entity's data was made from. While none of it changes, evaluating again gives the same rows.
 *
 * @param definition a digest of the M, settings, parameters, culture and time zone
 * @param version Millrace's version
 * @param inputs a digest of the stored entities that were read
 * @param observations what was seen of files and folders, and whether anything live was read
 * @param anyOrder whether SQL may have left the rows in another order than M gives them
 * @param sorted whether its M sorts, or that of an entity upstream
 * @param sort the order that results; null if nothing sorts, or if that was not recorded
 */
public record Fingerprint(
        String definition,
        String version,
        String inputs,
        List<String> observations,
        boolean anyOrder,
        boolean sorted,
        @Nullable StoredSort sort) {
    /** Whether its rows are sorted, but by what is not known. */
    public boolean lacksSort() {
        return sorted && sort == null;
    }

    /** Whether the release that stored it kept no record of sorts, so that {@link #sorted} says nothing. */
    public boolean predatesSorts() {
        return version.startsWith("0.1.");
    }

    /** For a link that now shows the data of another version of its source. It matches no inputs. */
    Fingerprint showing(Fingerprint source) {
        return new Fingerprint(definition, version, "", observations, source.anyOrder, source.sorted, source.sort);
    }

    public Fingerprint withObservations(List<String> seen) {
        return new Fingerprint(definition, version, inputs, seen, anyOrder, sorted, sort);
    }
}
