package io.millrace.app.http.api;

import io.millrace.app.http.Access;
import io.millrace.app.http.Needs;
import io.millrace.app.http.Required;
import io.millrace.server.accounts.AccessTokens;
import io.millrace.server.accounts.Caller;
import io.millrace.server.accounts.Users;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Users and their tokens. */
@RestController
@RequestMapping("/api")
record AccountRoutes(Users users, AccessTokens tokens) {
    record NewUser(@Required String name, @Nullable String password, boolean admin) {}

    record UserChange(@Nullable String password, @Nullable Boolean admin) {}

    record NewToken(
            @Required String label,
            boolean readOnly,
            @Nullable Integer days) {}

    @Needs(value = Access.SERVER_ADMIN, to = "list the users")
    @GetMapping("/users")
    List<Users.User> listUsers() {
        return users.all();
    }

    @Needs(value = Access.SERVER_ADMIN, to = "add a user")
    @PostMapping("/users")
    @ResponseStatus(HttpStatus.CREATED)
    Users.User addUser(Caller caller, @RequestBody NewUser user) {
        caller.requireMaySet(user.password());
        return users.create(user.name(), user.password(), user.admin());
    }

    @Needs(value = Access.SERVER_ADMIN, to = "set a user's password, or make one an admin")
    @PatchMapping("/users/{user}")
    Users.User changeUser(Caller caller, @PathVariable String user, @RequestBody UserChange change) {
        caller.requireMaySet(change.password());
        return users.change(user, change.password(), change.admin(), caller.tokenId());
    }

    @Needs(value = Access.SERVER_ADMIN, to = "remove a user")
    @DeleteMapping("/users/{user}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void removeUser(@PathVariable String user) {
        users.delete(user);
    }

    @Needs(value = Access.SERVER_ADMIN, to = "list a user's tokens")
    @GetMapping("/users/{user}/tokens")
    List<AccessTokens.Token> tokensOf(@PathVariable String user) {
        return tokens.of(users.get(user));
    }

    @Needs(value = Access.SERVER_ADMIN, to = "issue a token for a user")
    @PostMapping("/users/{user}/tokens")
    @ResponseStatus(HttpStatus.CREATED)
    AccessTokens.Issued issueFor(Caller caller, @PathVariable String user, @RequestBody NewToken token) {
        return tokens.issue(caller, users.get(user), token.label(), token.readOnly(), token.days());
    }

    @Needs(value = Access.SERVER_ADMIN, to = "revoke a user's token")
    @DeleteMapping("/users/{user}/tokens/{token}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeOf(@PathVariable String user, @PathVariable String token) {
        tokens.revoke(users.get(user), token);
    }

    @Needs(value = Access.SIGNED_IN, to = "list your tokens")
    @GetMapping("/tokens")
    List<AccessTokens.Token> ownTokens(Caller caller) {
        return tokensOf(caller.name());
    }

    @Needs(value = Access.SIGNED_IN, to = "issue a token")
    @PostMapping("/tokens")
    @ResponseStatus(HttpStatus.CREATED)
    AccessTokens.Issued issue(Caller caller, @RequestBody NewToken token) {
        return issueFor(caller, caller.name(), token);
    }

    @Needs(value = Access.SIGNED_IN, to = "revoke one of your tokens")
    @DeleteMapping("/tokens/{token}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revoke(Caller caller, @PathVariable String token) {
        revokeOf(caller.name(), token);
    }
}
