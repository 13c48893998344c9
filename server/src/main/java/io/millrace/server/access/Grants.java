package io.millrace.server.access;

import io.millrace.orchestrator.home.Catalog;
import io.millrace.orchestrator.home.Home;
import io.millrace.orchestrator.home.Permit;
import io.millrace.server.cluster.Tables;
import java.nio.file.Path;

/** Each workspace's {@link Grant}. They are kept in the database, where no edit of a workspace's files reaches them. */
public final class Grants {
    private final Tables tables;
    private final Vault vault;
    private final Home home;

    public Grants(Tables tables, Vault vault, Home home) {
        this.tables = tables;
        this.vault = vault;
        this.home = home;
    }

    /** Its workspaces are given by their keys. */
    public Grant of(String workspace) {
        return tables.first(
                        "SELECT grants_json FROM server_grant WHERE workspace = ?",
                        row -> Tables.fromJson(row.getString(1), Grant.class),
                        workspace)
                .orElse(Grant.NOTHING);
    }

    public void put(String workspace, Grant grant) {
        grant.validate();
        tables.doInTurn(Tables.Turn.ACCOUNTS, () -> {
            tables.update("DELETE FROM server_grant WHERE workspace = ?", workspace);
            tables.update("INSERT INTO server_grant VALUES (?, ?)", workspace, Tables.toJson(grant));
        });
    }

    /** What a workspace may reach as things stand now. */
    public Permit permit(String workspace) {
        Path folder =
                home.catalog().claimOf(workspace).map(Catalog.Claim::folder).orElse(null);
        return new GrantedPermit(workspace, folder, home.path(), of(workspace), () -> vault.credentials(workspace));
    }

    /** A later workspace may get the same key, and must inherit nothing. */
    public void forget(String workspace) {
        tables.doInTurn(Tables.Turn.ACCOUNTS, () -> {
            tables.update("DELETE FROM server_grant WHERE workspace = ?", workspace);
            for (String other : tables.query("SELECT workspace FROM server_grant", row -> row.getString(1))) {
                put(
                        other,
                        of(other)
                                .withWorkspaces(keys -> keys.stream()
                                        .filter(key -> !key.equals(workspace))
                                        .toList()));
            }
        });
    }
}
