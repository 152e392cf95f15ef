//! What a process says of itself at `/metrics`.

use super::{Server, until};

impl Server {
    pub(crate) async fn metrics(&self) -> String {
        self.client().get("/metrics").await.expect(200).text()
    }

    /// `series` is a name with its labels, as the page writes it.
    pub(crate) async fn metric(&self, series: &str) -> Option<f64> {
        self.metrics()
            .await
            .lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    pub(crate) async fn until_metric_is(&self, series: &str, value: f64) {
        until(&format!("{series} is {value}"), async || self.metric(series).await == Some(value)).await;
    }
}
