package io.millrace.app.http;

import io.millrace.mashup.error.ErrorCode;
import io.millrace.server.accounts.AccessTokens;
import io.millrace.server.accounts.Caller;
import io.millrace.server.accounts.Users;
import io.millrace.workspaces.settings.HomeSettings;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Objects;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseCookie;
import org.springframework.http.ResponseEntity;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Signing in and out, for browsers. */
@RestController
@RequestMapping("/api/session")
record SessionRoutes(AuthenticationManager passwords, Users users, AccessTokens tokens, HomeSettings settings) {
    record SignIn(@Required String name, @Required String password) {}

    record PasswordChange(
            @Required String current, @Required String password) {}

    record Me(String name, boolean admin, boolean readOnly) {}

    @Needs(value = Access.ANYONE, to = "sign in")
    @PostMapping
    ResponseEntity<Me> signIn(@RequestBody SignIn given, HttpServletRequest request) {
        Authentication signedIn = passwords.authenticate(
                UsernamePasswordAuthenticationToken.unauthenticated(given.name(), given.password()));
        Users.User user = (Users.User) Objects.requireNonNull(signedIn.getPrincipal());
        return ResponseEntity.ok()
                .header(
                        HttpHeaders.SET_COOKIE,
                        cookie(tokens.openSession(user).secret(), AccessTokens.SESSION, request))
                .body(new Me(user.name(), user.admin(), false));
    }

    private String cookie(String secret, Duration life, HttpServletRequest request) {
        boolean secure =
                request.isSecure() || String.valueOf(settings.publicUrl()).startsWith("https:");
        return ResponseCookie.from(SignInFilters.COOKIE, secret)
                .path("/")
                .httpOnly(true)
                .secure(secure)
                .sameSite("Lax")
                .maxAge(life)
                .build()
                .toString();
    }

    @Needs(value = Access.SIGNED_IN, to = "see who is signed in")
    @GetMapping
    Me me(Caller caller) {
        return new Me(caller.name(), caller.admin(), caller.readOnly());
    }

    @Needs(value = Access.SIGNED_IN, to = "sign out")
    @DeleteMapping
    ResponseEntity<Void> signOut(Caller caller, HttpServletRequest request) {
        tokens.closeSession(caller);
        return ResponseEntity.noContent()
                .header(HttpHeaders.SET_COOKIE, cookie("", Duration.ZERO, request))
                .build();
    }

    @Needs(value = Access.SIGNED_IN, to = "change your password, which ends your other sessions")
    @PutMapping("/password")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void changePassword(Caller caller, @RequestBody PasswordChange change) {
        if (!users.verify(caller.name(), change.current())) {
            throw ErrorCode.INVALID_REQUEST.because("The current password is wrong.");
        }
        users.change(caller.name(), change.password(), null, caller.tokenId());
    }
}
