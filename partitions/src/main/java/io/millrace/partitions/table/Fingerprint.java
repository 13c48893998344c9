package io.millrace.partitions.table;

import java.util.List;

/**
 * Everything that an entity's data was made from. While none of it changes, evaluating again gives the same rows.
 *
 * @param definition a digest of the M, settings, parameters, culture and time zone
 * @param version Millrace's version
 * @param inputs a digest of the stored entities that were read
 * @param observations what was seen of files and folders, and whether anything live was read
 */
public record Fingerprint(String definition, String version, String inputs, List<String> observations) {}
