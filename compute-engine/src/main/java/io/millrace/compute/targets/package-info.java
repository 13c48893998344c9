/** What every place that runs SQL has in common. */
package io.millrace.compute.targets;
