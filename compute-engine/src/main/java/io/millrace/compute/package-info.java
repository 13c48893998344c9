/** What other modules give to the compute engine and get from it: requests, results and reports. */
package io.millrace.compute;
