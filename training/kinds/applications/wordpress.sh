set -e; cd "$1"; rm -rf mysql www
mariadb-install-db --no-defaults --user="$(id -un)" --datadir="$1/mysql" --skip-test-db --innodb-log-file-size=8M
mariadbd --no-defaults --user="$(id -un)" --datadir="$1/mysql" --socket="$1/db.sock" --skip-networking \
  --skip-grant-tables --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 &
trap "kill $!" EXIT
until mariadb --no-defaults -S db.sock -e 'create database wp'; do kill -0 $!; sleep 1; done
cp -rL /usr/share/wordpress www || true  # the package has dangling links
mkdir -p www/wp-content/mu-plugins
cat >www/wp-config.php <<PHP
<?php
define('DB_NAME', 'wp'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:$1/db.sock'); define('DB_CHARSET', 'utf8mb4'); \$table_prefix = 'wp_';
define('WP_HOME', 'http://127.0.0.1:$2'); define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true); define('WP_HTTP_BLOCK_EXTERNAL', true);
error_reporting(E_ERROR); require_once ABSPATH . 'wp-settings.php';
PHP
cat >www/wp-content/mu-plugins/chosen.php <<'PHP'
<?php
add_filter('pre_http_request', fn() => new WP_Error('offline'));
add_filter('pre_wp_mail', '__return_true');
foreach (['template', 'stylesheet'] as $option)
  add_filter("pre_option_$option", fn() => $_SERVER['HTTP_X_THEME'] ?? 'twentytwentyone');
$found = preg_grep('/^' . ($_SERVER['HTTP_ACCEPT_LANGUAGE'] ?? 'en') . '(_|$)/', get_available_languages());
add_filter('locale', fn() => reset($found) ?: 'en_US');
PHP
cat >install.php <<'PHP'
<?php
define('WP_INSTALLING', true); require 'www/wp-load.php'; require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Valley Notes', 'admin', 'admin@example.com', true);
update_option('permalink_structure', '/%year%/%monthnum%/%postname%/');
PHP
cat >fill.php <<'PHP'
<?php
require 'www/wp-load.php';
function route($kind, $url) { echo "$kind\t" . wp_make_link_relative($url) . "\n"; }
$texts = json_decode(file_get_contents('texts.json'), true);
foreach (['Ada Reed', 'Bo Lind', 'Carmen Ortiz', 'Dev Rao', 'Emi Sato', 'Finn Byrne', 'Gus Hall'] as $name) {
  $users[] = wp_insert_user(['user_login' => $name, 'user_pass' => wp_generate_password(), 'role' => 'author']);
  route('listing', get_author_posts_url(end($users)));
}
foreach (['World', 'Politics', 'Culture', 'Money'] as $name) {
  $sections[] = wp_insert_term($name, 'category')['term_id'];
  route('listing', get_category_link(end($sections)));
}
foreach ($texts as $n => $text) {
  $id = wp_insert_post(['post_title' => $text['title'], 'post_type' => $n % 6 ? 'post' : 'page',
    'post_status' => 'publish', 'post_author' => $users[$n % 7], 'post_category' => [$sections[$n % 4]],
    'post_date' => gmdate('Y-m-d H:i:s', 1700000000 + $n * 500000), 'tags_input' => ['topic' . $n % 13],
    'post_content' => '<p>' . implode('</p><p>', $text['paragraphs']) . '</p>', 'post_password' => $n % 20 == 19 ? 'x' : '']);
  for ($c = 1; $c < [0, 2, 0, 9][$n % 4]; $c++) wp_insert_comment(['comment_post_ID' => $id,
    'comment_author' => "Reader $c", 'comment_content' => $texts[($n + $c) % count($texts)]['paragraphs'][0]]);
  route($n % 20 == 19 ? 'wall' : ($n % 6 ? 'article' : 'article service'), get_permalink($id));
}
flush_rewrite_rules();
foreach (['/', '/page/2/', '/2024/', '/2024/02/', '/2024/05/', '/tag/topic3/', '/tag/topic8/'] as $path) route('listing', $path);
foreach (['police', 'water', 'year', 'city', 'new+law'] as $words) route('listing collection', "/?s=$words");
route('listing notice', '/?s=xylophones');
route('notice', '/old-offers/');
route('wall', '/wp-admin/');
PHP
cat >router.php <<'PHP'
<?php
$file = $_SERVER['DOCUMENT_ROOT'] . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
if (is_file($file) || is_file("$file/index.php")) return false;
$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php'; unset($_SERVER['PATH_INFO']);
require 'www/index.php';
PHP
php install.php; php fill.php >routes.tsv
php -d opcache.enable_cli=1 -S "127.0.0.1:$2" -t www router.php
