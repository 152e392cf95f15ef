//! A real MinIO with one empty bucket. It checks signatures, as Amazon does.

use std::{fs, process::Command};

use tempfile::TempDir;
use wardrobe_storage::{S3Settings, Store};

use super::Process;

const BUCKET: &str = "sheets";
const REGION: &str = "us-east-1";
pub(crate) const ACCESS_KEY: &str = "test-access-key";
pub(crate) const SECRET_KEY: &str = "test-secret-key-0123456789";

pub(crate) struct S3 {
    pub endpoint: String,
    _server: Process,
    _data: TempDir,
}

impl S3 {
    pub(crate) async fn start() -> Self {
        let data = TempDir::new().unwrap();
        let drive = data.path().join("drive");
        fs::create_dir_all(drive.join(BUCKET)).unwrap();
        let mut minio = Command::new("minio");
        minio.args(["server", "--address", "127.0.0.1:0"]).arg(drive).env("HOME", data.path()).envs([
            ("MINIO_ROOT_USER", ACCESS_KEY),
            ("MINIO_ROOT_PASSWORD", SECRET_KEY),
            ("MINIO_UPDATE", "off"),
            ("MINIO_BROWSER", "off"),
        ]);
        let mut server = Process::spawn(&mut minio);
        let endpoint = server.until_it_says("API:").await;
        Self { endpoint, _server: server, _data: data }
    }

    /// The settings that make the binary use the bucket, for `Installation::with_all`.
    pub(crate) fn env(&self) -> [(&'static str, &str); 5] {
        Self::env_at(&self.endpoint)
    }

    /// The same, through another address, such as a proxy's.
    pub(crate) fn env_at(endpoint: &str) -> [(&'static str, &str); 5] {
        [
            ("WARDROBE_S3_BUCKET", BUCKET),
            ("WARDROBE_S3_ENDPOINT", endpoint),
            ("WARDROBE_S3_REGION", REGION),
            ("AWS_ACCESS_KEY_ID", ACCESS_KEY),
            ("AWS_SECRET_ACCESS_KEY", SECRET_KEY),
        ]
    }

    pub(crate) fn settings(&self) -> S3Settings {
        S3Settings {
            bucket: BUCKET.into(),
            endpoint: Some(self.endpoint.clone()),
            region: REGION.into(),
            access_key: ACCESS_KEY.into(),
            secret_key: SECRET_KEY.into(),
        }
    }

    pub(crate) fn store(&self) -> Store {
        Store::s3(self.settings()).unwrap()
    }
}
