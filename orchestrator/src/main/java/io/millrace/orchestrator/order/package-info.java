/**
 * Decides where the order of an entity's rows must be kept, restored or refused.
 */
package io.millrace.orchestrator.order;
