set -e; cd "$1"; rm -rf www
cp -rL /usr/share/dokuwiki www; rm -f www/inc/preload.php; cp -rL /etc/dokuwiki www/conf
mkdir -p www/data/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,tmp,pages/notes}
printf '* @ALL 1\nstaff:* @ALL 0\n' >www/conf/acl.auth.php; : >www/conf/users.auth.php
cat >www/conf/local.php <<'PHP'
<?php
$conf['title'] = 'Valley Handbook'; $conf['useacl'] = 1; $conf['updatecheck'] = 0; $conf['dnslookups'] = 0;
$conf['savedir'] = DOKU_INC . 'data'; $conf['lang'] = $_SERVER['HTTP_ACCEPT_LANGUAGE'] ?? 'en';
PHP
cat >fill.php <<'PHP'
<?php
define('DOKU_INC', __DIR__ . '/www/'); require DOKU_INC . 'inc/init.php';
foreach (json_decode(file_get_contents('texts.json'), true) as $n => $text) {
  $id = 'notes:' . cleanID(implode(' ', array_slice(str_word_count($text['title'], 1), 0, 3)) . " $n");
  saveWikiText($id, "====== {$text['title']} ======\n\n" . implode("\n\n", $text['paragraphs']), '');
  if ($n % 20) idx_addPage($id); else { sleep(1); saveWikiText($id, '', ''); }
  echo ($n % 20 ? 'article documentation' : 'notice') . "\t/doku.php?id=$id\n";
}
PHP
php fill.php >routes.tsv
route() { for query in "${@:2}"; do printf '%s\t/doku.php?%s\n' "$1" "$query"; done >>routes.tsv; }
route listing "idx=notes" "do=recent"
route "listing collection" "do=search&q="{police,water,year,city,people}
route notice id=old_offers
route wall id=staff:minutes do=login
php -d opcache.enable_cli=1 -S "127.0.0.1:$2" -t www
