#include <memory>

#include <partylog/log/ids.hpp>
#include <partylog/log/limits.hpp>

#include "log/platform/cache_hints.hpp"

namespace partylog::detail {

/// Nodes that keep their text's memory for the next id. A host makes and drops ids by the thousand,
/// and `malloc` is quick only for a few at a time. A thread that finds the pool in use goes
/// without.
class SharedString::Pool {
 public:
  static Pool& shared() {
    // It has no destructor, so an id can outlive any other static object.
    static constinit Pool pool;
    return pool;
  }

  /// Null if it has none.
  Node* take() {
    if (is_in_use_.test_and_set(std::memory_order_acquire)) return nullptr;
    Node* const node = size_ > 0 ? nodes_[--size_] : nullptr;
    if (constexpr std::size_t ahead = 6; size_ >= 2 * ahead) {
      prefetch_memory(nodes_[size_ - 2 * ahead]);
      prefetch_text(nodes_[size_ - ahead]->text);
    }
    is_in_use_.clear(std::memory_order_release);
    return node;
  }

  bool keep(Node* node) {
    if (is_in_use_.test_and_set(std::memory_order_acquire)) return false;
    const bool has_room = size_ < nodes_.size();
    if (has_room) nodes_[size_++] = node;
    is_in_use_.clear(std::memory_order_release);
    return has_room;
  }

 private:
  std::atomic_flag is_in_use_;
  std::size_t size_ = 0;
  std::array<Node*, 8192> nodes_{};
};

bool SharedString::has_text_of(const SharedString& other) const noexcept {
  return str() == other.str();
}

SharedString::Node* SharedString::make(std::string_view text) {
  std::unique_ptr<Node> node{Pool::shared().take()};
  if (!node) return new Node{1, hash_of(text), std::string{text}};
  node->owners.store(1, std::memory_order_relaxed);
  node->hash = hash_of(text);
  // Quicker than assigning, when the size stays the same.
  if (node->text.size() != text.size()) node->text.resize(text.size());
  text.copy(node->text.data(), text.size());
  return node.release();
}

void SharedString::release(Node* node) noexcept {
  if (node->text.capacity() > limits::player_id_bytes || !Pool::shared().keep(node)) delete node;
}

}  // namespace partylog::detail
