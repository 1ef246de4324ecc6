set -e; cd "$1"; rm -rf data LocalSettings.php
export MW_CONFIG_FILE="$1/LocalSettings.php"; wiki=/usr/share/mediawiki
php $wiki/maintenance/install.php --dbtype sqlite --dbpath "$1/data" --confpath "$1" --scriptpath "" \
  --server "http://127.0.0.1:$2" --skins Vector,MonoBook,Timeless,MinervaNeue --pass "$(mcookie)" "Valley Wiki" Admin
cat >>LocalSettings.php <<'PHP'
$wgCacheDirectory = __DIR__ . '/cache'; $wgJobRunRate = 0; $wgPingback = $wgEnableEmail = false;
$wgDefaultSkin = $_SERVER['HTTP_X_THEME'] ?? 'vector';
$wgLanguageCode = $_SERVER['HTTP_ACCEPT_LANGUAGE'] ?? 'en';
$wgGroupPermissions['*']['read'] = !str_contains($_SERVER['REQUEST_URI'] ?? '', 'Minutes');
PHP
cat >fill.php <<'PHP'
<?php
require_once '/usr/share/mediawiki/maintenance/Maintenance.php';
class Fill extends Maintenance {
  function execute() {
    foreach (json_decode(file_get_contents(__DIR__ . '/texts.json'), true) as $n => $text) {
      if (!$title = Title::newFromText(implode(' ', array_slice(explode(' ', $text['title']), 0, 3)))) continue;
      $parts = array_map(fn($part) => implode("\n\n", $part), array_chunk($text['paragraphs'], 3));
      $content = new WikitextContent(implode("\n\n== Later ==\n", $parts) . "\n\n[[Category:Group " . $n % 5 . ']]');
      WikiPage::factory($title)->doUserEditContent($content, User::newFromName('Admin'), '');
      echo "article documentation\t{$title->getLocalURL()}\n";
    }
  }
}
$maintClass = Fill::class; require_once RUN_MAINTENANCE_IF_MAIN;
PHP
php fill.php >routes.tsv
route() { for title in "${@:2}"; do printf '%s\t/index.php?title=%s\n' "$1" "$title"; done >>routes.tsv; }
route listing Category:Group_1 Category:Group_3 Special:{AllPages,RecentChanges,NewPages,Categories}
route "listing collection" "Special:Search&fulltext=1&search="{police,water,year,city,people}
route notice Old_offers Special:Offers "Tides&oldid=99999"
route wall Minutes Special:UserLogin
cd $wiki; php -d opcache.enable_cli=1 -S "127.0.0.1:$2"
