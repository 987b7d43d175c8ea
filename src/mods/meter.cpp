#include "mods/meter.hpp"

#include <wabt/binary-reader-ir.h>
#include <wabt/binary-reader.h>
#include <wabt/binary-writer.h>
#include <wabt/cast.h>
#include <wabt/ir-util.h>
#include <wabt/stream.h>
#include <wabt/validator.h>

#include <algorithm>

#include "mods/assembler.hpp"
#include "mods/engine.hpp"
#include "mods/screen.hpp"
#include "persist/printable.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::mods {
namespace {

using wabt::ExprType;
using wabt::Index;
using wabt::Opcode;

constexpr wabt::Type::Enum i32 = wabt::Type::I32;
constexpr wabt::Type::Enum i64 = wabt::Type::I64;
/// A unit of fuel moves `1 << this` bytes.
constexpr int bulk_shift = 4;
/// A frame counts as one call, and one more for so many values. That bounds the native stack.
constexpr std::size_t values_per_level = 64;

/// Calls `visit` with each list of instructions directly within one.
template <class Visit>
void for_each_arm(wabt::Expr& instruction, const Visit& visit) {
  if (auto* block = wabt::dyn_cast<wabt::BlockExpr>(&instruction)) {
    visit(block->block, block->block.exprs);
  } else if (auto* loop = wabt::dyn_cast<wabt::LoopExpr>(&instruction)) {
    visit(loop->block, loop->block.exprs);
  } else if (auto* branch = wabt::dyn_cast<wabt::IfExpr>(&instruction)) {
    visit(branch->true_, branch->true_.exprs);
    visit(branch->true_, branch->false_);
  }
}

/// No less than the most operands that are ever on the stack.
std::size_t most_operands(wabt::ModuleContext& context, wabt::ExprList& list, std::size_t height) {
  std::size_t most = height;
  for (wabt::Expr& instruction : list) {
    std::size_t taken = 0;
    for_each_arm(instruction, [&](const wabt::Block& block, wabt::ExprList& arm) {
      const bool loops = instruction.type() == ExprType::Loop;
      context.BeginBlock(loops ? wabt::LabelType::Loop : wabt::LabelType::Block, block);
      most = std::max(most, most_operands(context, arm, height));
      context.EndBlock();
      taken = block.decl.GetNumParams();
    });
    const auto arity = context.GetExprArity(instruction);
    if (arity.unreachable) break;
    const bool stores = instruction.type() == ExprType::SimdStoreLane;  // wabt counts a result.
    height += stores ? 0 : arity.nreturns;
    height -= std::min(height, taken + arity.nargs);
    most = std::max(most, height);
  }
  return most;
}

class Meter {
 public:
  explicit Meter(wabt::Module& module) : module_(module) {}

  /// Gives how many mutable globals the module had.
  std::size_t rewrite() {
    const Index declare = find_export("weft_1_declare", 0);
    const Index run = find_export("weft_1_run", 2);
    std::vector<Index> globals;
    for (Index i = 0; i < module_.globals.size(); ++i) {
      if (module_.globals[i]->mutable_) globals.push_back(i);
    }
    const std::vector<wabt::Func*> own(module_.funcs.begin() + module_.num_func_imports,
                                       module_.funcs.end());
    add_helpers();
    for (wabt::Func* function : own) meter_function(*function);
    export_entries(declare, run, globals);
    return globals.size();
  }

 private:
  Index find_export(std::string_view name, std::size_t parameters) const {
    const wabt::Export* found = module_.GetExport(name);
    if (found != nullptr && found->kind == wabt::ExternalKind::Func) {
      const wabt::FuncSignature& signature = module_.GetFunc(found->var)->decl.sig;
      if (signature.param_types == wabt::TypeVector(parameters, i32) &&
          signature.result_types.empty()) {
        return found->var.index();
      }
    }
    refuse(ErrorKind::misuse, "it does not export ", name,
           " as a mod does; write it with WEFT_MOD from this version's <weft/guest.h>");
  }

  /// `amount(code)` pushes what to take.
  template <class Amount>
  void take(Assembler& code, Index gauge, const Amount& amount) const {
    const bool wide = gauge == fuel_;
    amount(code.get(gauge));
    code.apply(wide ? Opcode::I64Sub : Opcode::I32Sub).set(gauge).get(gauge);
    code.number(wide ? i64 : i32, 0).put<wabt::CompareExpr>(wide ? Opcode::I64LtS : Opcode::I32LtS);
    code.trap_if();
  }

  void add_helpers() {
    fuel_ = add_global(module_, i64);
    depth_ = add_global(module_, i32);
    could_not_grow_ = add_global(module_, i32);
    charge_bytes_ = add_function(module_, 1, 1, [&](Assembler& code) {
      take(code, fuel_, [](Assembler& amount) {
        amount.wide_parameter(0).number(i64, bulk_shift).apply(Opcode::I64ShrU);
      });
      code.parameter(0);
    });
    grow_ = add_function(module_, 1, 1, [&](Assembler& code) {
      code.parameter(0).put<wabt::MemoryGrowExpr>(variable(0)).set(could_not_grow_);
      code.get(could_not_grow_).number(i32, -1).put<wabt::CompareExpr>(Opcode::I32Eq).trap_if();
      take(code, fuel_, [](Assembler& amount) {
        amount.wide_parameter(0).number(i64, wasm_page_bytes >> bulk_shift).apply(Opcode::I64Mul);
      });
      code.get(could_not_grow_).number(i32, 0).set(could_not_grow_);
    });
  }

  void meter_function(wabt::Func& function) {
    wabt::ModuleContext context(module_);
    context.BeginFunc(function);
    const std::size_t operands = most_operands(context, function.exprs, 0);
    if (operands > max_frame_values) {
      refuse(ErrorKind::limit, "it has more than ", max_frame_values, " operands in one function");
    }
    const std::size_t locals = function.GetNumParamsAndLocals();
    levels_ = static_cast<std::int64_t>(1 + (locals + operands) / values_per_level);
    meter_region(function.exprs, locals);
  }

  /// A function or a loop pays as it begins for all its instructions, but for its inner loops.
  void meter_region(wabt::ExprList& list, std::size_t extra) {
    const auto cost = static_cast<std::int64_t>(1 + extra + meter_list(list));
    Assembler code(list);
    take(code, fuel_, [&](Assembler& amount) { amount.number(i64, cost); });
  }

  std::size_t meter_list(wabt::ExprList& list) {
    std::size_t cost = 0;
    for (auto place = list.begin(); place != list.end(); ++cost) {
      const auto here = place++;
      const ExprType kind = here->type();
      Assembler before(list, here);
      if (kind == ExprType::Call || kind == ExprType::CallIndirect) {
        take(before, depth_, [&](Assembler& amount) { amount.number(i32, levels_); });
        Assembler(list, place).get(depth_).number(i32, levels_).apply(Opcode::I32Add).set(depth_);
      } else if (kind == ExprType::MemoryCopy || kind == ExprType::MemoryFill ||
                 kind == ExprType::MemoryInit) {
        before.call(charge_bytes_);
      } else if (kind == ExprType::MemoryGrow) {
        before.call(grow_);
        list.erase(here);
      } else {
        for_each_arm(*here, [&](const wabt::Block& /*block*/, wabt::ExprList& arm) {
          if (kind == ExprType::Loop) meter_region(arm, 0);
          if (kind != ExprType::Loop) cost += meter_list(arm);
        });
      }
    }
    return cost;
  }

  void move_globals(Assembler& code, const std::vector<Index>& globals, bool storing) const {
    const auto move = [&](Index global, wabt::Address offset) {
      const wabt::Type type = module_.globals[global]->type;
      const auto [load, store] =
          type == i32               ? std::pair(Opcode::I32Load, Opcode::I32Store)
          : type == i64             ? std::pair(Opcode::I64Load, Opcode::I64Store)
          : type == wabt::Type::F32 ? std::pair(Opcode::F32Load, Opcode::F32Store)
          : type == wabt::Type::F64 ? std::pair(Opcode::F64Load, Opcode::F64Store)
                                    : std::pair(Opcode::V128Load, Opcode::V128Store);
      constexpr wabt::Address alignment = 1;
      code.number(i32, 0);
      if (storing) code.get(global).put<wabt::StoreExpr>(store, variable(0), alignment, offset);
      if (!storing) code.put<wabt::LoadExpr>(load, variable(0), alignment, offset).set(global);
    };
    move(fuel_, offsetof(Gauges, fuel));
    move(depth_, offsetof(Gauges, depth));
    move(could_not_grow_, offsetof(Gauges, could_not_grow));
    for (std::size_t i = 0; i < globals.size(); ++i)
      move(globals[i], sizeof(Gauges) + i * global_bytes);
  }

  void export_entries(Index declare, Index run, const std::vector<Index>& globals) {
    module_.exports.clear();
    const auto entry = [&](const auto& write) {
      add_export(module_, export_names[module_.exports.size()], wabt::ExternalKind::Func,
                 add_function(module_, 2, 0, write));
    };
    entry([&](Assembler& code) { code.call(declare); });
    entry([&](Assembler& code) { code.parameter(0).parameter(1).call(run); });
    entry([&](Assembler& code) {
      code.wide_parameter(1).number(i64, 32).apply(Opcode::I64Shl).wide_parameter(0);
      code.apply(Opcode::I64Add).get(fuel_).apply(Opcode::I64Add).set(fuel_);
    });
    entry([&](Assembler& code) { move_globals(code, globals, true); });
    entry([&](Assembler& code) { move_globals(code, globals, false); });
    entry([&](Assembler& code) {
      code.parameter(0).put<wabt::MemoryGrowExpr>(variable(0)).put<wabt::DropExpr>();
    });
    add_export(module_, "memory", wabt::ExternalKind::Memory, 0);
  }

  wabt::Module& module_;
  Index fuel_ = 0;
  Index depth_ = 0;
  Index could_not_grow_ = 0;  ///< -1 after a failure.
  Index charge_bytes_ = 0;
  Index grow_ = 0;
  std::int64_t levels_ = 1;  ///< Of the function that is being rewritten.
};

void check_import(const wabt::Module& module) {
  if (module.num_func_imports == 0) return;
  const wabt::FuncSignature& signature = module.funcs[0]->decl.sig;
  if (signature.param_types != wabt::TypeVector(2, i32) ||
      signature.result_types != wabt::TypeVector(1, i32)) {
    refuse(ErrorKind::misuse, "it imports weft.request with the wrong signature");
  }
}

}  // namespace

MeteredModule meter(std::span<const std::byte> module, const ModLimits& limits) {
  screen_module(module, limits);
  wabt::Module parsed;
  wabt::Errors errors;
  if (Failed(ReadBinaryIr("mod", module.data(), module.size(), {}, &errors, &parsed)) ||
      Failed(ValidateModule(&parsed, &errors, {}))) {
    refuse(ErrorKind::corrupt,
           "it is not valid: ", errors.empty() ? "" : printable(errors[0].message));
  }
  check_import(parsed);
  if (parsed.memories.size() != 1 || parsed.memories[0]->page_limits.initial == 0) {
    refuse(ErrorKind::misuse, "it has no memory");
  }
  wabt::Limits& pages = parsed.memories[0]->page_limits;
  const std::uint64_t most_pages = limits.memory_bytes / wasm_page_bytes;
  pages.max = pages.has_max ? std::min(pages.max, most_pages) : most_pages;
  pages.has_max = true;
  const std::size_t globals = Meter(parsed).rewrite();
  wabt::MemoryStream stream;
  if (Failed(WriteBinaryModule(&stream, &parsed, {}))) {
    refuse(ErrorKind::corrupt, "wabt could not write it");
  }
  return {std::move(stream.output_buffer().data), globals};
}

}  // namespace weft::detail::mods
