//! What the HTTP roles share: tenant, caller, problem details.
