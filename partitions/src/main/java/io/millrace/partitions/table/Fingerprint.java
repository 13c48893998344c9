package io.millrace.partitions.table;

import java.util.List;

/**
 * Everything that an entity's data was made from. While none of it changes, evaluating again gives the same rows.
 *
 * @param definition a digest of the M, settings, parameters, culture and time zone
 * @param version Millrace's version
 * @param inputs a digest of the stored entities that were read
 * @param observations what was seen of files and folders, and whether anything live was read
 * @param anyOrder whether SQL may have left the rows in another order than M gives them
 * @param sorted whether its M sorts, or that of an entity upstream
 */
public record Fingerprint(
        String definition, String version, String inputs, List<String> observations, boolean anyOrder, boolean sorted) {
    public Fingerprint withInputs(String newInputs) {
        return new Fingerprint(definition, version, newInputs, observations, anyOrder, sorted);
    }

    public Fingerprint withObservations(List<String> seen) {
        return new Fingerprint(definition, version, inputs, seen, anyOrder, sorted);
    }
}
