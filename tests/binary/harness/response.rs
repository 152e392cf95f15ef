//! An answer that has been read whole, and assertions that show it when they fail.

use std::fmt;

use reqwest::header::HeaderMap;
use serde_json::Value;

pub(crate) struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    url: String,
}

impl Response {
    pub(super) async fn read(response: reqwest::Response) -> reqwest::Result<Self> {
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Self { status, headers, url: response.url().to_string(), body: response.bytes().await?.into() })
    }

    #[track_caller]
    pub(crate) fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        self
    }

    /// The JSON of a 200.
    #[track_caller]
    pub(crate) fn ok(self) -> Value {
        self.expect(200).json()
    }

    /// Checks that this is problem details with that status and code.
    #[track_caller]
    pub(crate) fn problem(self, status: u16, code: &str) -> Self {
        assert_eq!(self.status, status, "{self:?}");
        assert_eq!(self.header("content-type"), "application/problem+json", "{self:?}");
        let details = self.json();
        assert_eq!((&details["status"], &details["code"]), (&status.into(), &code.into()), "{self:?}");
        assert_ne!(text(&details["detail"]), "");
        self
    }

    /// Checks that the problem's `detail` has these words.
    #[track_caller]
    pub(crate) fn naming(self, words: &str) -> Self {
        assert!(text(&self.json()["detail"]).contains(words), "expected {words:?} in {self:?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub(crate) fn header(&self, name: &str) -> &str {
        let Some(value) = self.headers.get(name) else { panic!("no {name} in {self:?}") };
        value.to_str().unwrap()
    }

    #[track_caller]
    pub(crate) fn position(&self) -> i64 {
        self.header("wardrobe-position").parse().unwrap()
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} from {}: {:.600}", self.status, self.url, self.text())
    }
}

#[track_caller]
pub(crate) fn text(value: &Value) -> String {
    let Some(text) = value.as_str() else { panic!("{value} is not a string") };
    text.into()
}

/// The ids under `textures`, as in a resolved avatar or a collection.
#[track_caller]
pub(crate) fn texture_ids(holder: &Value) -> Vec<String> {
    let Some(textures) = holder["textures"].as_array() else { panic!("{holder} has no textures") };
    textures.iter().map(|texture| text(&texture["id"])).collect()
}
