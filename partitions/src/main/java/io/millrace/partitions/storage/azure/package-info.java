/** A workspace's storage in Azure Blob Storage. Nothing here, nor of Azure's SDK, is loaded until one is opened. */
package io.millrace.partitions.storage.azure;
