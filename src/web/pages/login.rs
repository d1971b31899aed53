//! Logging in and out.

use askama::Template;
use askama_web::WebTemplate;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use serde::Deserialize;

use crate::app::login::Guesser;
use crate::app::{App, AppError};
use crate::web::client::Client;
use crate::web::errors::Problem;
use crate::web::extract::Query;
use crate::web::session::Logins;
use crate::web::{Access, Layout, Routes, access, session};

const FORM_LIMIT_BYTES: usize = 8 * 1024;

pub fn routes() -> Routes {
    Routes::new()
        .page(Access::Open, "/login", get(show).post(log_in).layer(DefaultBodyLimit::max(FORM_LIMIT_BYTES)))
        .page(Access::Open, "/logout", post(log_out))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LoginForm {
    username: String,
    password: String,
    next: String,
}

#[derive(Template, WebTemplate)]
#[template(path = "login.html")]
struct LoginPage {
    layout: Layout,
    username: String,
    next: String,
    error: Option<String>,
}

async fn show(layout: Layout, Query(form): Query<LoginForm>) -> Response {
    if layout.is_owner() {
        return Redirect::to(&access::return_path(&form.next)).into_response();
    }
    LoginPage { layout: layout.titled("Log in"), username: String::new(), next: form.next, error: None }.into_response()
}

async fn log_in(
    State(app): State<App>,
    Extension(client): Extension<Client>,
    layout: Layout,
    Extension(logins): Extension<Logins>,
    headers: HeaderMap,
    Form(LoginForm { username, password, next }): Form<LoginForm>,
) -> Result<Response, AppError> {
    let guesser = session::known_browser(&app, &headers).map_or(Guesser::at(client.address), Guesser::KnownBrowser);
    let problem = match app.check_login(guesser, username.clone(), password).await {
        Ok(true) => {
            logins.log_in(&app, client).await?;
            tracing::info!(address = %client.address, "logged in");
            let mark = [(header::SET_COOKIE, session::mark_browser(&app, client))];
            return Ok((mark, Redirect::to(&access::return_path(&next))).into_response());
        }
        Ok(false) => {
            tracing::warn!(address = %client.address, "wrong username or password");
            Problem::new(StatusCode::UNAUTHORIZED, "The username or password is wrong.")
        }
        Err(error) => error.into(),
    };
    let page = LoginPage { layout: layout.titled("Log in"), username, next, error: Some(problem.detail.clone()) };
    // The form again, under the problem's status and Retry-After.
    let (mut parts, _) = problem.into_response().into_parts();
    parts.headers.remove(header::CONTENT_TYPE);
    Ok((parts, Html(page.to_string())).into_response())
}

async fn log_out(Extension(logins): Extension<Logins>) -> Result<Redirect, AppError> {
    logins.log_out().await?;
    Ok(Redirect::to("/login"))
}
