//! Random commands, checked after each against a model that is too simple to be wrong.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{FALLBACK, PARTS, built_in_ids, items};
use crate::harness::{Client, Installation, Player, TestApp, sheets, texture_ids};

const STEPS: usize = 90;
/// Few, so that textures share them.
const IMAGES: u32 = 5;

struct Upload {
    id: String,
    part: usize,
    url: String,
    is_deleted: bool,
}

struct Account {
    player: Player,
    choice: Option<Vec<String>>,
    is_closed: bool,
}

struct Model {
    admin: Client,
    uploads: Vec<Upload>,
    accounts: Vec<Account>,
    has_built_ins: bool,
}

impl Model {
    fn new(admin: Client) -> Self {
        Self { admin, uploads: Vec::new(), accounts: Vec::new(), has_built_ins: true }
    }

    fn listed(&self, part: usize, deleted: bool) -> Vec<String> {
        let wanted = self.uploads.iter().filter(|upload| upload.part == part && upload.is_deleted == deleted);
        wanted.map(|upload| upload.id.clone()).collect()
    }

    fn offered(&self, part: usize) -> Vec<String> {
        let built_ins =
            built_in_ids().into_iter().filter(|id| self.has_built_ins && id.starts_with(PARTS[part]));
        self.listed(part, false).into_iter().chain(built_ins).collect()
    }

    fn part_of(&self, id: &String) -> Option<usize> {
        (0..PARTS.len()).find(|&part| self.offered(part).contains(id))
    }

    /// The textures in drawing order, if they may be worn.
    fn check(&self, textures: &[String]) -> Option<Vec<String>> {
        let mut worn: Vec<_> =
            textures.iter().map(|id| Some((self.part_of(id)?, id))).collect::<Option<_>>()?;
        worn.sort();
        let is_allowed = worn.first()?.0 == 0 && worn.windows(2).all(|pair| pair[0].0 != pair[1].0);
        is_allowed.then(|| worn.into_iter().map(|(_, id)| id.clone()).collect())
    }

    /// The ids, and whether they are the fallback's.
    fn resolve(&self, choice: &Option<Vec<String>>) -> (Vec<String>, bool) {
        let mut worn: Vec<_> =
            choice.iter().flatten().filter(|id| self.part_of(id).is_some()).cloned().collect();
        match worn.first().map(|id| self.part_of(id)) {
            None => return (FALLBACK.map(String::from).into(), true),
            Some(Some(0)) => {}
            Some(_) => worn.insert(0, FALLBACK[0].into()),
        }
        (worn, false)
    }

    async fn step(&mut self, dice: &mut StdRng, foreign: &[String]) {
        let upload = dice.random_range(0..self.uploads.len().max(1));
        let account = dice.random_range(0..self.accounts.len().max(1));
        match dice.random_range(0..20) {
            0..3 if upload < self.uploads.len() => {
                let upload = &mut self.uploads[upload];
                self.admin.delete_texture(&upload.id).await.expect(if upload.is_deleted { 404 } else { 204 });
                upload.is_deleted = true;
            }
            3 if upload < self.uploads.len() => {
                self.admin.restore_texture(&self.uploads[upload].id).await.expect(200);
                self.uploads[upload].is_deleted = false;
            }
            4..6 => {
                self.has_built_ins = dice.random_bool(0.7);
                self.admin.set_flag("builtInAvatars", self.has_built_ins).await;
            }
            6 if account < self.accounts.len() => {
                let account = &mut self.accounts[account];
                account.player.delete("/api/v1/me").await.expect(if account.is_closed { 401 } else { 204 });
                account.is_closed = true;
            }
            7..15 if account < self.accounts.len() => self.wear(account, dice, foreign).await,
            15..17 => self.accounts.push(Account {
                player: self.admin.sign_up().await,
                choice: None,
                is_closed: false,
            }),
            _ => {
                let (part, sheet) = (*[0, 0, 3, 4].choose(dice).unwrap(), dice.random_range(0..IMAGES));
                let texture = self.admin.upload(PARTS[part], "Piece", sheets::numbered(sheet)).await;
                self.uploads.push(Upload { id: texture.id, part, url: texture.url, is_deleted: false });
            }
        }
    }

    /// Mostly what can be worn, and now and then a piece that is doubled, deleted or another tenant's.
    async fn wear(&mut self, account: usize, dice: &mut StdRng, foreign: &[String]) {
        let mut textures = Vec::new();
        for part in [4, 0, 3] {
            let own = self.listed(part, false);
            let rail = if dice.random_bool(0.6) && !own.is_empty() { own } else { self.offered(part) };
            textures.extend(rail.choose(dice).cloned().filter(|_| dice.random_bool(0.9)));
        }
        if dice.random_bool(0.25) {
            textures.extend([&self.ids(), foreign].concat().choose(dice).cloned());
        }
        let (checked, account) = (self.check(&textures), &mut self.accounts[account]);
        let answer = account.player.choose(json!({"textures": textures})).await;
        match checked {
            _ if account.is_closed => drop(answer.expect(401)),
            None => drop(answer.expect(400)),
            Some(worn) => {
                assert_eq!(texture_ids(&answer.ok()), worn);
                account.choice = Some(worn);
            }
        }
    }

    fn ids(&self) -> Vec<String> {
        self.uploads.iter().map(|upload| upload.id.clone()).collect()
    }

    async fn compare(&self) {
        let parts = || 0..PARTS.len();
        assert_eq!(self.admin.offered().await, Vec::from_iter(parts().flat_map(|part| self.offered(part))));
        for deleted in [false, true] {
            let list = self.admin.get(&format!("/api/v1/admin/avatars?deleted={deleted}")).await.ok();
            let listed = Vec::from_iter(items(&list["parts"]).iter().map(texture_ids));
            assert_eq!(listed, Vec::from_iter(parts().map(|part| self.listed(part, deleted))));
        }
        for url in BTreeSet::from_iter(self.uploads.iter().map(|upload| &upload.url)) {
            let is_used = self.uploads.iter().any(|upload| upload.url == *url && !upload.is_deleted);
            self.admin.get(url).await.expect(if is_used { 200 } else { 404 });
        }
        for Account { player, choice, is_closed } in &self.accounts {
            let me = player.get("/api/v1/me").await.expect(if *is_closed { 401 } else { 200 }).json();
            if !is_closed {
                assert_eq!(me["choice"]["textures"], json!(choice));
                assert_eq!(
                    (texture_ids(&me["avatar"]), me["avatar"]["isFallback"] == true),
                    self.resolve(choice)
                );
            }
        }
    }
}

/// Every row of every view.
async fn view_rows(installation: &Installation) -> Vec<(String, Vec<Value>)> {
    let tables = "select tablename::text from pg_tables where schemaname = 'views' and tablename !~ 'checkpoint' order by 1";
    let mut rows = Vec::new();
    for table in installation.column::<String>(tables).await {
        let all =
            installation.column(&format!("select to_jsonb(row) from views.{table} as row order by 1")).await;
        rows.push((table, all));
    }
    rows
}

async fn agrees_with_the_model(seed: u64) {
    let app = TestApp::start().await;
    let mut tenants = [Model::new(app.admin.clone()), Model::new(app.other_admin("rival").await)];
    let mut dice = StdRng::seed_from_u64(seed);
    for _ in 0..STEPS {
        if dice.random_bool(0.2) {
            tenants.reverse();
        }
        let [active, other] = &mut tenants;
        active.step(&mut dice, &other.ids()).await;
        active.compare().await;
    }

    let live = view_rows(&app.installation).await;
    assert!(live.iter().any(|(table, rows)| table == "app_user" && !rows.is_empty()));
    app.installation.run(&["verify"]).await.success();
    app.installation.run(&["rebuild"]).await.success();
    assert_eq!(view_rows(&app.installation).await, live);
    for tenant in &tenants {
        tenant.compare().await;
    }
}

#[tokio::test]
async fn random_commands_agree_with_the_model_and_rebuilt_views_equal_live_ones() {
    for seed in [1, 2] {
        println!("seed {seed}");
        agrees_with_the_model(seed).await;
    }
}
