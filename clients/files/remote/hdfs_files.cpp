#include "clients/files/remote/hdfs_files.hpp"

#include "clients/files/remote/lease.hpp"
#include "clients/files/remote/read_ahead.hpp"
#include "clients/files/remote/uploader.hpp"
#include "clients/files/remote/web_hdfs.hpp"
#include "core/errors.hpp"
#include "core/random_tag.hpp"

namespace weir {
namespace {

/// Each append closes the file, which may keep HDFS waiting for half a second.
constexpr size_t piece_size = 4 * least_piece_size;

/// Into a hidden file. Each piece but the last fills whole blocks, because HDFS refuses to go on with a block
/// that has fewer than its three replicas, as all do in a cluster of one or two data nodes.
class HdfsUpload final : public Upload {
public:
  HdfsUpload(std::shared_ptr<const WebHdfs> hdfs, std::string path)
      : hdfs_{std::move(hdfs)}, path_{std::move(path)} {}

  bool is_concurrent() const override { return false; }

  void send(size_t index, std::string_view piece) override {
    has_grown_ = index > 0;
    if (has_grown_) return hdfs_->append(path_, piece);
    hdfs_->create(path_, piece, piece.size() == piece_size ? std::optional{piece_size} : std::nullopt);
  }

  // An append that was repeated after it had taken effect would otherwise go unnoticed.
  std::string finish(uint64_t size) override {
    if (has_grown_ && hdfs_->status(path_).value_or(FileStatus{}).size != size)
      throw environment_error("`{}` does not have the size that was written", hdfs_->address_of(path_));
    return {};
  }

  void abandon() override { hdfs_->remove(path_, false); }

private:
  std::shared_ptr<const WebHdfs> hdfs_;
  std::string path_;
  bool has_grown_ = false;
};

class HdfsFiles final : public FileSystem, public std::enable_shared_from_this<HdfsFiles> {
public:
  HdfsFiles(std::string authority, const FileSettings& settings)
      : hdfs_{std::make_shared<const WebHdfs>(std::move(authority), settings)}, lease_{settings.lease} {}

  bool is_remote() const override { return true; }
  std::string address_of(std::string_view path) const override { return hdfs_->address_of(path); }

  std::optional<FileStatus> status(const std::string& path) const override { return hdfs_->status(path); }
  std::vector<FileStatus> list(const std::string& folder) const override { return hdfs_->list(folder); }

  std::unique_ptr<InputFile> open(const std::string& path) const override {
    std::optional<FileStatus> file = status(path);
    if (!file || file->is_folder)
      throw input_error("cannot open `{}`: there is no such file", address_of(path));
    return read_ahead(std::move(*file), std::bind_front(&WebHdfs::read, hdfs_, path));
  }

  void make_folder(const std::string& path) const override { hdfs_->make_folder(path); }
  void write(const std::string& path, std::string_view bytes) const override { hdfs_->create(path, bytes); }
  bool write_new(const std::string& path, std::string_view bytes) const override {
    const std::string draft = draft_path_of(path + '.' + random_tag());
    hdfs_->create(draft, bytes);
    if (hdfs_->rename_unless_taken(draft, path)) return true;
    hdfs_->remove(draft);
    return false;
  }
  void remove(const std::string& path) const override { hdfs_->remove(path); }

  std::unique_ptr<Draft> start_draft(const std::string& path) const override {
    return uploader_.draft_for(std::make_unique<HdfsUpload>(hdfs_, draft_path_of(path)));
  }

  bool publish(const std::string& path, std::string_view /*receipt*/) const override {
    return hdfs_->rename(draft_path_of(path), path) || status(path).has_value();
  }

  std::unique_ptr<FileLock> try_lock(const std::string& path) const override {
    return take_lease({shared_from_this(), path}, lease_.millis);
  }

private:
  std::shared_ptr<const WebHdfs> hdfs_;
  Duration lease_;
  Uploader uploader_{piece_size};
};

}  // namespace

std::shared_ptr<const FileSystem> hdfs_files(std::string authority, const FileSettings& settings) {
  return std::make_shared<HdfsFiles>(std::move(authority), settings);
}

}  // namespace weir
